// Values that outlast a reload.
import { type Signal, signal } from "@preact/signals";
import { fail } from "./notices";
import { t } from "./texts";

const known = new Map<string, { value: Signal<unknown>; initial: unknown }>();

function read<Value>(storage: () => Storage, item: string, initial: Value): Value {
  try {
    return JSON.parse(storage().getItem(item) ?? "null") ?? initial;
  } catch {
    return initial; // the storage is off, which the client reports
  }
}

function write(storage: () => Storage, item: string, text: string | undefined) {
  try {
    if (text === undefined) storage().removeItem(item);
    else storage().setItem(item, text);
  } catch (error) {
    fail(t("composer.unsaved", { Cause: String(error) }));
  }
}

function stored<Value>(storage: () => Storage, key: string, initial: Value): Signal<Value> {
  const item = `skerry/page/${key}`;
  const found = known.get(item);
  if (found) return found.value as Signal<Value>;
  const value = signal(read(storage, item, initial));
  let written = JSON.stringify(value.peek());
  value.subscribe((newer) => {
    const text = JSON.stringify(newer);
    if (text !== written) write(storage, item, text === JSON.stringify(initial) ? undefined : text);
    written = text;
  });
  known.set(item, { value, initial });
  return value;
}

/** For what the user has written. It is kept until it has its initial value again. */
export const kept = <Value>(key: string, initial: Value) => stored(() => localStorage, key, initial);

/** For where the user is. It is kept until the app is closed. */
export const remembered = <Value>(key: string, initial: Value) => stored(() => sessionStorage, key, initial);

/** Changes some fields of a stored object. */
export function patch<Value>(target: Signal<Value>, fields: Partial<Value>) {
  target.value = { ...target.peek(), ...fields };
}

/** Gives a list with an item added or, if it is there, taken out. */
export const toggled = <Item>(list: Item[], item: Item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

// Another tab of the app may write or send a draft too.
addEventListener("storage", ({ key, newValue }) => {
  const { value, initial } = known.get(key ?? "") ?? {};
  if (value && !key?.endsWith("/home")) value.value = newValue === null ? initial : JSON.parse(newValue);
});
