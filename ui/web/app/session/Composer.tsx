import { useRef, useState } from "preact/hooks";
import { sendCalls } from "../link/client";
import type { Session, Suggestion } from "../link/types";
import { Attached } from "../parts/Attached";
import { Button } from "../parts/Button";
import { Area, pickFiles } from "../parts/Fields";
import { openMenu } from "../parts/Sheet";
import { home } from "../state/home";
import { addToDraft, draftOf, earlierPrompts, filesOf, sendDraft } from "../state/messages";
import { run } from "../state/notices";
import { join, t } from "../state/texts";
import { useView } from "../state/view";
import { Queue } from "./Queue";

const quickReplies = ["quick.goOn", "quick.test", "quick.commit"];

/** Only a text like this can have suggestions, so no other is asked about. */
const maySuggest = /^\/|(^|\s)@\S*$/;

interface SuggestingProps {
  session: string;
  before: string;
  after: string;
  insert(before: string): void;
}

/** Files for a word that begins with "@", and commands for a line that begins with "/". */
function Suggestions({ session, before, after, insert }: SuggestingProps) {
  const version = before.startsWith("/") && home.value; // the commands come in the background
  const view = useView("suggestions", { Session: session, Before: before, After: after }, { version });
  const shown = useRef<Suggestion[]>([]);
  if (view.value) shown.current = view.value;
  const pick = async ({ Run: call, Label: label, Before: completed }: Suggestion) => {
    if (!call) return insert(completed);
    const typed = draftOf(session).peek();
    const ran = await run(label, () => sendCalls(call), { once: true });
    if (ran && draftOf(session).peek() === typed) draftOf(session).value = "";
  };
  if (shown.current.length === 0) return null;
  return (
    <div class="scroll suggestions">
      {shown.current.map((suggestion) => (
        <div key={suggestion.Before + suggestion.Label} class="row">
          <Button look="tile grow" disabled={!view.value} onTap={() => pick(suggestion)}>
            <span class="stack grow">
              <span class="one">{suggestion.Label}</span>
              <small class="one">{join(suggestion.Tag, suggestion.Detail)}</small>
            </span>
          </Button>
          {suggestion.Run && (
            <Button
              look="quiet"
              icon="pencil"
              label={t("web.insert", { Name: suggestion.Label })}
              onTap={() => insert(suggestion.Before)}
            />
          )}
        </div>
      ))}
    </div>
  );
}

export function Composer({ page }: { page: Session }) {
  const session = page.ID;
  const { Composer: composer } = page;
  const field = useRef<HTMLTextAreaElement>(null);
  const [afterCaret, setAfterCaret] = useState(0);
  const draft = draftOf(session);
  const attachments = filesOf(session);
  const text = draft.value;
  const caret = Math.max(text.length - afterCaret, 0);
  const before = text.slice(0, caret);
  const after = text.slice(caret);
  const isReady = composer.Open && (text.trim() !== "" || attachments.files.value.length > 0);

  const type = (typed: string) => {
    draft.value = typed;
    setAfterCaret(typed.length - (field.current?.selectionEnd ?? typed.length));
  };
  const insert = (completed: string) => {
    draft.value = completed + after;
    // The field has the new text, and no sheet covers it, only after the next drawing.
    requestAnimationFrame(() => {
      field.current?.focus();
      field.current?.setSelectionRange(completed.length, completed.length);
    });
  };
  const offerPrompts = () => {
    const prompts = [...new Set([...earlierPrompts.peek(), ...quickReplies.map((key) => t(key))])];
    openMenu(
      t("web.prompts"),
      prompts.map((prompt) => ({ label: prompt, pick: () => addToDraft(session, prompt) })),
    );
  };
  const offerMore = () =>
    openMenu(
      t("web.add"),
      [
        { label: t("launch.image"), pick: () => pickFiles("image/*", attachments.add) },
        { label: t("gift.pick"), pick: () => pickFiles("", attachments.add) },
      ],
      [
        { label: t("composer.files"), pick: () => insert(/\S$/.test(before) ? `${before} @` : `${before}@`) },
        ...(text ? [] : [{ label: t("composer.commands"), pick: () => insert("/") }]),
        { label: t("web.prompts"), pick: offerPrompts },
      ],
    );
  const submit = (steer: boolean) => sendDraft(session, steer, !page.Live);
  const offersQuick = composer.Open && page.Live && !page.Busy && !isReady;

  return (
    <div class="composer">
      <Queue page={page} />
      {maySuggest.test(before) && <Suggestions session={session} before={before} after={after} insert={insert} />}
      <Attached attachments={attachments} />
      {offersQuick && (
        <div class="strip quick">
          {quickReplies.map((key) => (
            <Button key={key} look="pill" onTap={() => addToDraft(session, t(key))}>
              {t(key)}
            </Button>
          ))}
        </div>
      )}
      {composer.Obstacle && (isReady || !composer.Open) && <small>{composer.Obstacle}</small>}
      {(composer.Open || text) && (
        <div class="entry" data-answers data-movable>
          <Button icon="plus" label={t("web.add")} onTap={offerMore} />
          <Area handle={field} label={composer.Placeholder} value={text} onText={type} onFiles={attachments.add} />
          {composer.Steers && isReady && <Button onTap={() => submit(true)}>{t("composer.steer")}</Button>}
          <Button
            key="send"
            look="primary"
            icon="send"
            label={t("composer.send")}
            disabled={!isReady}
            onTap={() => submit(false)}
          />
        </div>
      )}
    </div>
  );
}
