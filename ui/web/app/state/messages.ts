// Messages from the field to the workstation. Each is stored with its id before it leaves, so a reload loses none and
// another try cannot send one twice.
import { signal } from "@preact/signals";
import { isUndecided, newID, pathsOf, send } from "../link/client";
import { attachmentsOf } from "./attachments";
import { textOf } from "./notices";
import { kept } from "./stored";
import { t } from "./texts";

const mostPrompts = 30;

export interface Outgoing {
  id: string;
  session: string;
  text: string;
  steer: boolean;
}

/** How far a message has come in this run of the app. One with neither a failure nor a trip is from before a reload. */
export interface Trip {
  failure?: string;
  /** The share of its files that has been uploaded, while they are. */
  share?: number;
  cancel?: () => void;
}

export const draftOf = (session: string) => kept(`draft/${session}`, "");
export const filesOf = (session: string) => attachmentsOf(`draft/${session}`);
export const outgoing = kept<Outgoing[]>("outgoing", []);
export const outgoingFilesOf = (message: Outgoing) => attachmentsOf(`outgoing/${message.id}`);
export const earlierPrompts = kept<string[]>("prompts", []);
/** Counts the messages that the user has sent, each of which takes the conversation to its end. */
export const sentCount = signal(0);
export const trips = signal<Record<string, Trip>>({});

/** The latest delivery to each session. The next waits for it, so that none overtakes another. */
const latest = new Map<string, Promise<void>>();

function setTrip(message: Outgoing, trip: Trip) {
  trips.value = { ...trips.peek(), [message.id]: trip };
}

export function addToDraft(session: string, text: string) {
  const draft = draftOf(session);
  draft.value = [draft.peek(), text].filter(Boolean).join("\n");
}

/** Gives the reason why a message is not on its way, if it is not. */
export function failureOf(message: Outgoing) {
  const trip = trips.value[message.id];
  return trip ? trip.failure : t("web.unconfirmed");
}

export function forget(message: Outgoing) {
  outgoing.value = outgoing.peek().filter((other) => other.id !== message.id);
  outgoingFilesOf(message).replace([]);
}

/** Puts a message that has not been sent back into the field. */
export function takeBack(message: Outgoing) {
  addToDraft(message.session, message.text);
  filesOf(message.session).add(outgoingFilesOf(message).files.peek());
  forget(message);
}

/** A workstation repeats its answer to an id, so a message that it has refused needs a new one. */
function renew(message: Outgoing): Outgoing {
  const renewed = { ...message, id: newID() };
  outgoingFilesOf(renewed).replace(outgoingFilesOf(message).files.peek());
  outgoingFilesOf(message).replace([]);
  outgoing.value = outgoing.peek().map((other) => (other.id === message.id ? renewed : other));
  return renewed;
}

/** The workstation holds files until the session's next message, so they arrive together with the text. */
async function sendFiles(message: Outgoing, resume: boolean) {
  const { session } = message;
  const attachments = outgoingFilesOf(message);
  await attachments.loaded;
  const files = attachments.files.peek();
  if (files.length === 0) return;
  const id = `${message.id}-files`;
  const cancelling = new AbortController();
  const cancel = () => cancelling.abort();
  const report = (share: number) => setTrip(message, share < 1 ? { share, cancel } : {});
  report(0);
  if (resume) await send("resume", { session }, { id: `${message.id}-resume`, signal: cancelling.signal });
  try {
    await send("give", { session, paths: pathsOf(id, files) }, { id, files, report, signal: cancelling.signal });
  } catch (error) {
    if (cancelling.signal.aborted) takeBack(message);
    throw error;
  }
  attachments.replace([]);
}

async function deliver(message: Outgoing, resume: boolean) {
  const { id, session, text, steer } = message;
  if (outgoing.peek().find((other) => other.session === session)?.id !== id) {
    setTrip(message, { failure: t("web.behind") });
    return;
  }
  try {
    await sendFiles(message, resume);
    if (text) await send("tell", { session, id, text, steer, resume }, { id });
    forget(message);
  } catch (error) {
    setTrip(isUndecided(error) ? message : renew(message), { failure: textOf(error) });
  }
}

/** Sends a message, or tries to again. With resume, a session that has ended is resumed first. */
export function dispatch(message: Outgoing, resume: boolean) {
  setTrip(message, {});
  const before = latest.get(message.session) ?? Promise.resolve();
  latest.set(
    message.session,
    before.then(() => deliver(message, resume)),
  );
}

/** Sends what is in a session's field. */
export function sendDraft(session: string, steer: boolean, resume: boolean) {
  const text = draftOf(session).peek();
  const message = { id: newID(), session, text: text.trim() ? text : "", steer };
  outgoingFilesOf(message).replace(filesOf(session).files.peek());
  outgoing.value = [...outgoing.peek(), message];
  draftOf(session).value = "";
  filesOf(session).replace([]);
  if (message.text) earlierPrompts.value = [...new Set([message.text, ...earlierPrompts.peek()])].slice(0, mostPrompts);
  sentCount.value++;
  dispatch(message, resume);
}
