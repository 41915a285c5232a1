// What the user has typed and ticked for each open request, and which answers are on their way.
import { effect, signal } from "@preact/signals";
import { failedWith } from "../link/client";
import type { Asking } from "../link/types";
import { home, machines } from "./home";
import { addToDraft } from "./messages";
import { run } from "./notices";
import { closeSheet, sheet } from "./route";
import { kept } from "./stored";
import { t } from "./texts";

export interface Reply {
  session: string;
  machine: string;
  text: string;
  /** Says that the field for a reason is open. */
  writing: boolean;
  ticked: number[];
  /** The answers to the questions before this one. */
  answers: string[];
  /** What was typed and ticked for the other questions, by their places. */
  others: Record<number, Pick<Reply, "text" | "ticked">>;
}

const replies = kept<Record<string, Reply>>("replies", {});

/** The label of the answer that is on its way, by its request. The card stays locked until that fails. */
export const answering = signal<Record<string, string>>({});

export const replyTo = (asking: Asking): Reply =>
  replies.value[asking.ID] ?? {
    session: asking.Session,
    machine: asking.Machine,
    text: "",
    writing: false,
    ticked: [],
    answers: [],
    others: {},
  };

export function changeReply(asking: Asking, fields: Partial<Reply>) {
  replies.value = { ...replies.peek(), [asking.ID]: { ...replyTo(asking), ...fields } };
}

/** Turns to the question after these answers, with whatever the user had typed and ticked there. */
export function turnToQuestion(asking: Asking, answers: string[]) {
  const { text, ticked, others, answers: before } = replyTo(asking);
  const { [answers.length]: earlier, ...rest } = { ...others, [before.length]: { text, ticked } };
  changeReply(asking, { answers, others: rest, text: earlier?.text ?? "", ticked: earlier?.ticked ?? [] });
}

function without<Value>(all: Record<string, Value>, id: string) {
  return Object.fromEntries(Object.entries(all).filter(([other]) => other !== id));
}

/** What an answer does. The typed text goes with a denial and with words, and with nothing else. */
export type Verdict = "allow" | "deny" | "words" | "return";

const doneKeys: Record<Verdict, string> = {
  allow: "outcome.sent.allow",
  deny: "outcome.sent.deny",
  words: "outcome.sent.answer",
  return: "outcome.returned",
};

/** Sends an answer, unless one is on its way already. */
export async function answer(asking: Asking, label: string, verdict: Verdict, work: () => Promise<unknown>) {
  if (answering.peek()[asking.ID]) return;
  answering.value = { ...answering.peek(), [asking.ID]: label };
  if (sheet.peek()) closeSheet();
  const explain = (error: unknown) => {
    throw failedWith(error, "error.settled") ? new Error(t("web.tooLate")) : error;
  };
  const sent = await run(label, async () => void (await work().catch(explain)), {
    once: true,
    doneText: t(doneKeys[verdict]),
  });
  if (!sent) answering.value = without(answering.peek(), asking.ID);
  else if (verdict === "deny" || verdict === "words") replies.value = without(replies.peek(), asking.ID);
  else release(asking.ID);
}

/** Moves a text that was not used to its session's field, where the user can still send it. */
function release(request: string) {
  const reply = replies.peek()[request];
  if (!reply) return;
  const typed = Object.values({ ...reply.others, [reply.answers.length]: reply });
  for (const { text } of typed) if (text.trim()) addToDraft(reply.session, text);
  replies.value = without(replies.peek(), request);
}

export function followReplies() {
  effect(() => {
    const connected = machines.value.filter((machine) => machine.State === "up").map((machine) => machine.Name);
    const open = new Set(home.value?.Requests.map((asking) => asking.ID));
    for (const [request, reply] of Object.entries(replies.peek())) {
      if (connected.includes(reply.machine) && !open.has(request) && !answering.value[request]) release(request);
    }
  });
}
