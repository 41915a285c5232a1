// A session's Branch tab, and its forms. The Go client decides what they say and offer.
import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, failedWith, sendCalls } from "../link/client";
import type { BranchpageFormName, Line, PageButton, PageForm, PageSection, PageTick, Session } from "../link/types";
import { Button } from "../parts/Button";
import { Area } from "../parts/Fields";
import { Icon, Mark, toneOf } from "../parts/Icon";
import { LineRow } from "../parts/Listing";
import { confirmLink } from "../parts/Markdown";
import { Awaited, Outdated, Warning } from "../parts/Page";
import { Sheet } from "../parts/Sheet";
import { run, textOf } from "../state/notices";
import { closeSheet, openSheet, route, sheetCloser } from "../state/route";
import { kept, patch } from "../state/stored";
import { t } from "../state/texts";
import { useView } from "../state/view";
import { lookOf, openSession, wayOf } from "./place";

const ticksAtOnce = 40;

/** Goes up when an action has begun or ended, so that what shows a branch asks again. */
export const branchVersion = signal(0);

async function perform(work: () => Promise<unknown>) {
  const timer = setTimeout(() => branchVersion.value++, 500);
  try {
    await work();
  } finally {
    clearTimeout(timer);
    branchVersion.value++;
  }
}

export function openForm(name: BranchpageFormName) {
  void openSheet(<FormSheet name={name} />);
}

export function press({ Label: label, Call: call, Form: form, Link: link, Session: session }: PageButton): unknown {
  if (call) return run(label, () => perform(() => sendCalls(call)));
  if (form) return openForm(form);
  if (link) return confirmLink(link);
  if (session) return openSession(session);
  const shown = route.peek().id;
  patch(lookOf(shown), { Way: "review.branch", Turn: 0 });
  wayOf(shown).value = "changes";
  return undefined;
}

function Buttons({ buttons }: { buttons: PageButton[] }) {
  if (buttons.length === 0) return null;
  return (
    <div class="offers">
      {buttons.map((button) => (
        <Button key={button.Label} look={`pill ${button.Primary ? "chosen" : ""}`} onTap={() => press(button)}>
          {button.Label}
        </Button>
      ))}
    </div>
  );
}

function Output({ lines, label, fromEnd }: { lines: Line[]; label: string; fromEnd?: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (fromEnd && element.current?.scrollTo(0, 1e9)), [lines.length, lines.at(-1)?.Text]);
  if (lines.length === 0) return null;
  const numbered = lines.some((line) => line.Kind === "added" || line.Kind === "removed");
  return (
    <div ref={element} class="lines printed" role="group" aria-label={label} tabIndex={0}>
      {lines.map((line, i) => (
        <LineRow key={i} line={line} numbered={numbered} />
      ))}
    </div>
  );
}

function Part({ section, fromEnd = false }: { section: PageSection; fromEnd?: boolean }) {
  return (
    <section class="part">
      {section.Title && <h2 class="caption">{section.Title}</h2>}
      <div class="panel">
        {section.Rows.map((row, i) => (
          <div key={i} class="fact">
            {row.State && <Mark state={row.State} />}
            <div class="stack grow">
              <span class={row.State && !row.Detail ? toneOf(row.State) : ""}>{row.Text}</span>
              {row.Detail && <small>{row.Detail}</small>}
              <Buttons buttons={row.Buttons} />
            </div>
          </div>
        ))}
        <Buttons buttons={section.Buttons} />
        <Output lines={section.Output} label={section.Title} fromEnd={fromEnd} />
      </div>
    </section>
  );
}

/** Asks for a view again and again while it is in sight. */
function useRepeat(reload: () => void, ms: number | undefined) {
  useEffect(() => {
    if (!ms) return undefined;
    const timer = setInterval(() => document.hidden || reload(), ms);
    return () => clearInterval(timer);
  }, [reload, ms]);
}

export function Branch({ page }: { page: Session }) {
  const version = `${page.Version} ${page.State} ${branchVersion.value}`;
  const view = useView("branch", { Session: page.ID }, { version, restMs: 500, recall: true });
  useRepeat(view.reload, view.value?.AgainMs);
  if (!view.value) return <Awaited view={view} />;
  return (
    <>
      <Outdated view={view} />
      <div class="scroll form narrow">
        {view.value.Sections.map((section) => (
          <Part key={section.Title} section={section} fromEnd />
        ))}
      </div>
    </>
  );
}

function TickRow({ tick, on, change }: { tick: PageTick; on: boolean; change(on: boolean): void }) {
  return (
    <div class="tick" data-instant>
      {tick.Heading && <h3 class="caption">{tick.Heading}</h3>}
      <Button look="tile" pressed={on} disabled={tick.Locked} onTap={() => change(!on)}>
        <Icon shape={tick.Locked ? "triangle" : on ? "ticked" : "box"} />
        <span class="stack grow">
          <span class="path">{tick.Label}</span>
          {tick.Detail && <small>{tick.Detail}</small>}
        </span>
      </Button>
      <Output lines={tick.Lines} label={tick.Label} />
    </div>
  );
}

function Asking({ form }: { form: PageForm }) {
  const texts = kept<Record<string, string>>(`form/${form.Key}`, {});
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [shown, setShown] = useState(ticksAtOnce);
  const [failure, setFailure] = useState("");
  const submit = async () => {
    const close = sheetCloser();
    const call = await ask("branch-call", { Key: form.Key, Texts: texts.peek(), Ticks: ticks });
    if (form.Slow) {
      closeSheet();
      await run(form.Submit, () => perform(() => sendCalls(call)), { once: true });
      return;
    }
    try {
      await perform(() => sendCalls(call));
    } catch (error) {
      setFailure(textOf(error));
      if (!failedWith(error, "pull.notOpened")) throw error;
    }
    texts.value = {};
    close();
  };
  const foot = form.Submit && (
    <Button look="primary" onTap={submit}>
      {form.Submit}
    </Button>
  );
  return (
    <Sheet title={form.Title} foot={foot}>
      {failure && <Warning tone="coral">{failure}</Warning>}
      {form.Help && <p class="dim">{form.Help}</p>}
      {form.Fields.map((field) => (
        <div key={field.Name} class="stack">
          <small>{field.Label}</small>
          <Area
            label={field.Label}
            rows={field.Lines}
            value={texts.value[field.Name] ?? field.Value}
            onText={(text) => (texts.value = { ...texts.peek(), [field.Name]: text })}
          />
        </div>
      ))}
      {form.Ticks.slice(0, shown).map((tick) => (
        <TickRow
          key={tick.Name}
          tick={tick}
          on={ticks[tick.Name] ?? tick.On}
          change={(on) => setTicks({ ...ticks, [tick.Name]: on })}
        />
      ))}
      {form.Ticks.length > shown && (
        <Button look="quiet" onTap={() => setShown(shown + ticksAtOnce)}>
          {t("branch.moreTicks", { N: form.Ticks.length - shown })}
        </Button>
      )}
      {form.Columns.length > 0 && (
        <div class="columns strip">
          {form.Columns.map((column, i) => (
            <Part key={i} section={column} />
          ))}
        </div>
      )}
    </Sheet>
  );
}

function FormSheet({ name }: { name: BranchpageFormName }) {
  const view = useView("branch-form", name);
  useRepeat(view.reload, view.value?.AgainMs);
  if (view.value) return <Asking form={view.value} />;
  return (
    <Sheet title={t("way.branch")}>
      <Awaited view={view} />
    </Sheet>
  );
}
