// The one notice at the top of the screen, which says that something is on its way, and then done or failed.
import { signal } from "@preact/signals";
import { t } from "./texts";

export interface Notice {
  state: "working" | "done" | "failed";
  text: string;
  offer?: { label: string; take(): unknown } | undefined;
}

const doneMs = 1600;
const undoMs = 6000;

export const notice = signal<Notice | undefined>();

export const textOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function done(text: string, offer?: Notice["offer"]) {
  const shown: Notice = { state: "done", text, offer };
  notice.value = shown;
  setTimeout(() => dismiss(shown), offer ? undoMs : doneMs);
}

/** Shows a failure until the user closes it, or does something else. */
export function fail(error: unknown, offer?: Notice["offer"]) {
  notice.value = { state: "failed", text: textOf(error), offer };
}

export function dismiss(shown: Notice) {
  if (notice.peek() === shown) notice.value = undefined;
}

interface Running {
  /** Takes the work back. */
  undo?: (() => Promise<unknown>) | undefined;
  /** What to say afterwards, in place of the label. */
  doneText?: string;
  /** Keeps the notice from offering another try, for what has to be read first. */
  once?: boolean;
}

/** Does some work under a notice, and reports whether it succeeded. The work may give a text to show when it is done. */
export async function run(label: string, work: () => Promise<string | void>, how: Running = {}): Promise<boolean> {
  const name = label.replace(/…$/, "");
  const working: Notice = { state: "working", text: name };
  notice.value = working;
  try {
    const remark = await work();
    const { undo } = how;
    const offer = undo && { label: t("list.undo"), take: () => run(t("list.undo"), async () => void (await undo())) };
    if (remark) notice.value = { state: "done", text: remark, offer };
    else if (notice.peek()?.state !== "failed") done(how.doneText ?? name, offer);
    return true;
  } catch (error) {
    const again = { label: t("phone.retry"), take: () => run(label, work, how) };
    fail(`${name}: ${textOf(error)}`, how.once ? undefined : again);
    return false;
  }
}

export async function copy(text: string) {
  await navigator.clipboard.writeText(text);
  done(t("agents.copied"));
}
