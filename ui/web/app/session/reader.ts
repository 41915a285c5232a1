// One session's timeline, as far as it has been fetched. The Go client holds the entries, and sends the rows that change.
import { batch, signal } from "@preact/signals";
import { ask, newID } from "../link/client";
import type { Step, Timeline } from "../link/types";
import { textOf } from "../state/notices";
import { remembered } from "../state/stored";
import { coalesced, pause } from "../state/view";

/** The least time between two looks for news, on a link where each costs time. */
const restMs = 400;

/** The rows that the user has opened, and the actions whose runs are open. */
export const openedIn = (session: string) => remembered<number[]>(`opened/${session}`, []);
export const unfoldedIn = (session: string) => remembered<number[]>(`unfolded/${session}`, []);

export function openReader(session: string) {
  const id = newID();
  const steps = new Map<number, Step>();
  const timeline = signal<Timeline | undefined>();
  const failure = signal("");
  let latest: Promise<unknown> = Promise.resolve();

  const fetchRows = async (move: string, seq: number, words: string) => {
    try {
      const unfolded = unfoldedIn(session).peek();
      const answer = await ask("timeline", {
        Reader: id,
        Session: session,
        Move: move,
        Seq: seq,
        Words: words,
        Unfolded: unfolded,
      });
      for (const step of answer.Changed) steps.set(step.Key, step);
      if (answer.Unfold) unfoldedIn(session).value = [...unfolded, answer.Found];
      if (answer.Open) openedIn(session).value = [...new Set([...openedIn(session).peek(), answer.Found])];
      batch(() => {
        timeline.value = answer;
        failure.value = "";
      });
      return answer;
    } catch (error) {
      failure.value = textOf(error);
      return undefined;
    }
  };
  /** Moves take turns, since each answer builds on the one before. */
  const move = (name: string, seq = 0, words = "") => {
    const moved = latest.then(() => fetchRows(name, seq, words));
    latest = moved;
    return moved;
  };
  const once = (name: string) => {
    let underWay: Promise<unknown> | undefined;
    return () => (underWay ??= move(name).finally(() => (underWay = undefined)));
  };
  const follow = coalesced(async () => {
    if (timeline.peek()) await move("end");
    await pause(restMs);
  });
  return { id, steps, timeline, failure, move, follow, older: once("older"), newer: once("newer") };
}

export type Reader = ReturnType<typeof openReader>;
