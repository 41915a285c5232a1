// The page's side of the Go client, which has the link, the machines and the words.
import { signal } from "@preact/signals";
import { scriptAddress } from "../device/install";
import { t } from "../state/texts";
import type { Catalogue, Request, Size, ToPage, ToWorker } from "./messages";
import type { Actions, Call, Home, Views } from "./types";

/** A failure with a text for the user. Its key is that of the text in the catalogue. */
export class Failure extends Error {
  key: string;

  constructor(text: string, key = "") {
    super(text);
    this.key = key;
  }
}

export const failedWith = (error: unknown, ...keys: string[]) => error instanceof Failure && keys.includes(error.key);

/** Reports whether a command may still be carried out, or has been, so that another try must have the same id. */
export const isUndecided = (error: unknown) => failedWith(error, "fleet.unsure", "fleet.offline", "web.cancelled");

/** Why the client has stopped, if it has. */
export const stopped = signal("");

interface Waiting {
  resolve(value: unknown): void;
  reject(failure: Failure): void;
  report?: ((value: never) => void) | undefined;
}

const worker = new Worker(scriptAddress("link.js"));
const waiting = new Map<number, Waiting>();
let lastCall = 0;

const post = (message: ToWorker) => worker.postMessage(message, []);

function useStorage(serial: number, path: string, text: string | null) {
  try {
    if (text !== null) localStorage.setItem(path, text);
    post({ stored: serial, item: localStorage.getItem(path), failure: "" });
  } catch (error) {
    post({ stored: serial, item: null, failure: String(error) });
  }
}

function stop(cause: string) {
  stopped.value = t("web.stopped", { Cause: cause });
  for (const { reject } of waiting.values()) reject(new Failure(stopped.value));
}

worker.addEventListener("error", (event) => stop(event.message ?? ""));
worker.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  switch (data.kind) {
    case "storage":
      return useStorage(data.serial, data.path, data.text);
    case "stopped":
      return stop(data.text);
    case "report":
      return waiting.get(data.call)?.report?.(data.value as never);
    case "finish":
      return waiting.get(data.call)?.resolve(data.value);
    case "fail":
      return waiting.get(data.call)?.reject(new Failure(data.text, data.key));
  }
});

interface Control<Report> {
  report?: ((value: Report) => void) | undefined;
  signal?: AbortSignal | undefined;
}

function begin<Report>(request: Request, control: Control<Report> = {}) {
  lastCall++;
  const call = lastCall;
  const answer = new Promise((resolve, reject) => {
    const cancel = () => {
      post({ call, verb: "cancel" });
      reject(new Failure(t("web.cancelled"), "web.cancelled"));
    };
    if (control.signal?.aborted) return cancel();
    waiting.set(call, { resolve, reject, report: control.report });
    control.signal?.addEventListener("abort", cancel);
    post({ call, ...request });
  });
  return { call, answer: answer.finally(() => waiting.delete(call)) };
}

/** Starts the client. It fails with whatever keeps the stored pairings from being read. */
export function start(catalogue: Catalogue): Promise<unknown> {
  post({ catalogue });
  return begin({ verb: "check" }).answer;
}

export function newID(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function ask<Name extends keyof Views>(name: Name, argument: Views[Name]["takes"], abort?: AbortSignal) {
  const { answer } = begin({ verb: "ask", name, body: JSON.stringify(argument) }, { signal: abort });
  return answer as Promise<Views[Name]["gives"]>;
}

/** Sending has the id that makes another try harmless, and the files that the action names by pathsOf. */
interface Sending extends Control<number> {
  id?: string;
  files?: File[];
}

export const pathsOf = (id: string, files: File[]) =>
  files.map((file, i) => `/${id}/${i}/${file.name.replaceAll("/", "_")}`);

async function sendBody(name: string, body: string, { id = newID(), files = [], ...control }: Sending) {
  const paths = pathsOf(id, files);
  const read = files.map(async (file, i) => ({
    path: paths[i] ?? "",
    bytes: new Uint8Array(await file.arrayBuffer()),
  }));
  await begin({ verb: "send", name, body, id, files: await Promise.all(read) }, control).answer;
}

export const send = <Name extends keyof Actions>(name: Name, action: Actions[Name], sending: Sending = {}) =>
  sendBody(name, JSON.stringify(action), sending);

/** Sends what a view has offered. */
export async function sendCalls(...calls: Call[]) {
  await Promise.all(calls.map((call) => sendBody(call.Name, call.Body, {})));
}

/** Calls draw with each new home until abort. Meanwhile this device counts as in hand. */
export function watch(draw: (home: Home) => void, abort: AbortSignal) {
  begin({ verb: "watch" }, { report: draw, signal: abort }).answer.catch(() => {}); // a stopped client says so itself
}

/** Opens a terminal. Its promise fails with the reason once the terminal has closed. */
export function openTerminal(name: string, size: Size, show: (output: Uint8Array) => void, abort: AbortSignal) {
  const { call: terminal, answer: closed } = begin({ verb: "open", name, ...size }, { report: show, signal: abort });
  let latest: Promise<unknown> = Promise.resolve();
  const inTurn = (request: Request) => {
    latest = latest.then(() => begin(request).answer).catch(() => {}); // closed reports a broken terminal
  };
  return {
    closed,
    type: (keys: string) => inTurn({ verb: "type", terminal, keys }),
    resize: (to: Size) => inTurn({ verb: "resize", terminal, ...to }),
  };
}
