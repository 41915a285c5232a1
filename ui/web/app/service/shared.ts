// What the service worker and the page leave for each other, in the browser's database.
import { del, get, set, update } from "idb-keyval";

/** A tap on a notification that is older than this has been dealt with, or given up. */
const tapLastsMs = 60_000;

type Waiting = Record<string, number>;

/** Notes where a tapped notification leads. iOS starts a closed app without the address that it was given. */
export const leavePlace = (place: string) => set("tapped", { place, at: Date.now() });

export async function takePlace(): Promise<string> {
  const tapped = await get<{ place: string; at: number }>("tapped");
  if (!tapped) return "";
  await del("tapped");
  return Date.now() - tapped.at < tapLastsMs ? tapped.place : "";
}

/** Changes how many things wait on each workstation, and puts their sum on the app's icon. */
export async function setWaiting(change: (before: Waiting) => Waiting) {
  let total = 0;
  await update<Waiting>("waiting", (before = {}) => {
    const waiting = change(before);
    total = Object.values(waiting).reduce((sum, count) => sum + count, 0);
    return waiting;
  });
  await navigator.setAppBadge?.(total).catch(() => {}); // only an installed app has a badge
}
