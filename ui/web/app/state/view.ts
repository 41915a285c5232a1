import { useEffect, useMemo, useReducer } from "preact/hooks";
import { ask } from "../link/client";
import type { Views } from "../link/types";
import { links } from "./home";
import { textOf } from "./notices";

export interface Viewed<Value> {
  value: Value | undefined;
  /** Why the latest try has failed. The value is then from before. */
  failure: string;
  reload(): void;
}

interface Following {
  /** The view is asked for again whenever this changes. */
  version?: unknown;
  /** The least time between two tries, for a view that crosses the link. */
  restMs?: number;
  /** Starts with the last answer to the same question, so that a page which is come back to is there at once. */
  recall?: boolean;
}

const mostRecalled = 24;
const recalled = new Map<string, unknown>();

function note(key: string, value: unknown) {
  recalled.delete(key);
  recalled.set(key, value);
  if (recalled.size > mostRecalled) recalled.delete(recalled.keys().next().value ?? "");
}

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives a function that runs work, and runs it once more afterwards if it was called again meanwhile. */
export function coalesced(work: () => Promise<unknown>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work();
    }
    running = false;
  };
}

/** Follows one of the Go client's views. With no argument, it asks nothing. */
export function useView<Name extends keyof Views>(
  name: Name,
  argument: Views[Name]["takes"] | undefined,
  { version, restMs = 0, recall = false }: Following = {},
): Viewed<Views[Name]["gives"]> {
  const key = name + JSON.stringify(argument);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const viewed = useMemo(() => {
    const leaving = new AbortController();
    const state = {
      value: (recall ? recalled.get(key) : undefined) as Views[Name]["gives"] | undefined,
      failure: "",
      leaving,
      reload: coalesced(async () => {
        if (argument === undefined || leaving.signal.aborted) return;
        try {
          state.value = await ask(name, argument, leaving.signal);
          state.failure = "";
          if (recall) note(key, state.value);
        } catch (error) {
          state.failure = textOf(error);
        }
        redraw();
        if (restMs > 0) await pause(restMs);
      }),
    };
    return state;
  }, [key]);
  useEffect(() => () => viewed.leaving.abort(), [viewed]);
  useEffect(() => void viewed.reload(), [viewed, version]);
  useEffect(() => void (viewed.failure && viewed.reload()), [links.value]);
  return viewed;
}
