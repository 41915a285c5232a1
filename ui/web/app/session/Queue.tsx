// What is on its way to a session: first what the workstation holds, and then what is still on this phone.
import { useEffect } from "preact/hooks";
import { send, sendCalls } from "../link/client";
import type { Pending, Session } from "../link/types";
import { Button } from "../parts/Button";
import { Icon, toneOf } from "../parts/Icon";
import { TextSheet } from "../parts/Sheet";
import {
  addToDraft,
  dispatch,
  failureOf,
  forget,
  type Outgoing,
  outgoing,
  outgoingFilesOf,
  takeBack,
  trips,
} from "../state/messages";
import { copy, fail } from "../state/notices";
import { openSheet, sheetCloser } from "../state/route";
import { kept } from "../state/stored";
import { join, t } from "../state/texts";

const rewordingKey = (id: string) => `reword/${id}`;

/** Each closes the sheet in which a message is being edited, by that message's id. */
const editors = new Map<string, () => void>();

/** Moves the edits of messages that have gone meanwhile to the session's field. */
function useLateEdits({ ID: session, Composer: composer }: Session) {
  const rewordingOf = (id: string) => kept<string | null>(rewordingKey(id), null);
  const canEdit = (id: string) => composer.Pending.some((item) => item.ID === id && item.CanEdit);
  const late = composer.Accepted.filter((id) => !canEdit(id) && rewordingOf(id).value !== null);
  useEffect(() => {
    for (const id of late) {
      addToDraft(session, rewordingOf(id).peek() ?? "");
      rewordingOf(id).value = null;
      editors.get(id)?.();
      fail(t("web.lateEdit"));
    }
  }, [late.join()]);
}

function edit(item: Pending) {
  const label = t("parcel.edit");
  const save = (text: string) => send("reword", { parcel: item.ID, text });
  void openSheet(
    <TextSheet
      title={label}
      label={label}
      button={t("dialog.save")}
      draft={rewordingKey(item.ID)}
      initial={item.Text}
      save={save}
    />,
  );
  editors.set(item.ID, sheetCloser());
}

function PendingRow({ item }: { item: Pending }) {
  const { SendNow: sendNow } = item;
  return (
    <div class="queued">
      <Icon shape={item.IsFile ? "page" : "bubble"} tone="dim" />
      <span class="stack grow">
        <span class="one">{item.Name}</span>
        <small class={`clamp ${toneOf(item.State)}`}>{item.Status}</small>
      </span>
      {sendNow && <Button look="quiet" icon="send" label={t("parcel.sendNow")} onTap={() => sendCalls(sendNow)} />}
      {item.CanEdit && <Button look="quiet" icon="pencil" label={t("parcel.edit")} onTap={() => edit(item)} />}
      {item.CanCopy && <Button look="quiet" icon="copy" label={t("agents.copy")} onTap={() => copy(item.Text)} />}
      <Button
        key={item.RemoveLabel}
        look="quiet"
        icon="cross"
        label={item.RemoveLabel}
        onTap={() => sendCalls(item.Remove)}
      />
    </div>
  );
}

function OutgoingRow({ page, message }: { page: Session; message: Outgoing }) {
  const trip = trips.value[message.id];
  const failure = failureOf(message);
  const names = outgoingFilesOf(message).files.value.map((file) => file.name);
  return (
    <div class="queued" aria-busy={!failure || undefined}>
      {failure ? <Icon shape="triangle" tone="coral" /> : <Icon shape="spinner" tone="dim" />}
      <span class="stack grow">
        <span class="one">{join(message.text, ...names)}</span>
        {trip?.share === undefined ? (
          <small class={failure ? "coral" : ""} role="status">
            {failure ?? t("web.sending")}
          </small>
        ) : (
          <progress class="blue" aria-label={t("web.sending")} value={trip.share} />
        )}
      </span>
      {trip?.cancel && (
        <Button look="quiet" onTap={trip.cancel}>
          {t("agents.cancel")}
        </Button>
      )}
      {failure && <Button look="quiet" icon="pencil" label={t("parcel.edit")} onTap={() => takeBack(message)} />}
      {failure && (
        <Button look="quiet" icon="send" label={t("phone.retry")} onTap={() => dispatch(message, !page.Live)} />
      )}
    </div>
  );
}

export function Queue({ page }: { page: Session }) {
  const { Pending: pending, Accepted: accepted } = page.Composer;
  const all = outgoing.value.filter((message) => message.session === page.ID);
  useLateEdits(page);
  // A message whose answer was lost has arrived after all if the workstation lists it.
  const arrived = all.filter((message) => accepted.includes(message.id));
  useEffect(() => {
    for (const message of arrived) forget(message);
  }, [arrived.length]);
  const unsent = all.filter((message) => !arrived.includes(message));
  if (pending.length + unsent.length === 0) return null;
  return (
    <div class="scroll queue" role="group" aria-label={t("parcel.queued")}>
      <div>
        {pending.map((item) => (
          <PendingRow key={item.ID} item={item} />
        ))}
        {unsent.map((message) => (
          <OutgoingRow key={message.id} page={page} message={message} />
        ))}
      </div>
    </div>
  );
}
