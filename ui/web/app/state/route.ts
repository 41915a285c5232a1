// Where the user is. The address names the page, and an open sheet has an entry in the history too, so that the
// system's Back closes it.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { remembered } from "./stored";

export const tabs = ["inbox", "sessions", "settings"];

export interface Route {
  page: string;
  id: string;
  options: URLSearchParams;
}

interface Entry {
  /** How many entries of the app lie before this one. */
  depth: number;
  sheet?: boolean;
}

export const route = signal<Route>({ page: "inbox", id: "", options: new URLSearchParams() });

/** The tab that the user was last on. A tablet keeps it beside the page. */
export const tab = remembered("tab", "inbox");

/** The link that the app was opened with. It is never in the history. */
export const pairingLink = signal("");

export const sheet = signal<{ serial: number; content: ComponentChildren } | undefined>();

let sheetSerial = 0;
/** Settles once the history has taken the step back that closing a sheet asked for. */
let arrived = Promise.resolve();

const entry = (): Entry => history.state ?? { depth: 0 };

function read() {
  if (location.hash.startsWith("#pair=")) {
    pairingLink.value = location.origin + location.pathname + location.hash;
    history.replaceState(history.state, "", "#pair");
  }
  const options = new URLSearchParams(location.hash.slice(1));
  const [page, id] = options.entries().next().value ?? ["inbox", ""];
  if (tabs.includes(page)) tab.value = page;
  if (options.toString() !== route.peek().options.toString()) route.value = { page, id, options };
}

function stepBack() {
  arrived = new Promise((resolve) => addEventListener("popstate", () => resolve(), { once: true }));
  history.back();
}

export function followHistory() {
  read();
  if (entry().sheet) stepBack(); // the sheet has gone with the reload
  addEventListener("popstate", () => {
    if (!entry().sheet && !opening) sheet.value = undefined;
    read();
  });
}

export const placeOf = (fields: Record<string, string | number>) =>
  new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, String(value)])).toString();

async function turnTo(place: string, adds: boolean) {
  sheet.value = undefined;
  if (!adds && entry().sheet) await leaveSheetEntry();
  await arrived;
  const { depth, sheet: isSheet } = entry();
  if (adds && !isSheet) history.pushState({ depth: depth + 1 }, "", `#${place}`);
  else history.replaceState({ depth }, "", `#${place}`);
  read();
}

/** Turns to a place from which Back returns here. */
export const go = (place: string) => turnTo(place, true);

/** Turns to a place instead of this one. */
export const replace = (place: string) => turnTo(place, false);

/** Leaves the page, and settles once it has gone. */
export async function back() {
  sheet.value = undefined;
  await leaveSheetEntry();
  await arrived;
  if (entry().depth === 0) return replace(tab.peek());
  stepBack();
  return arrived;
}

let opening = false;

export async function openSheet(content: ComponentChildren) {
  sheetSerial++;
  sheet.value = { serial: sheetSerial, content };
  opening = true;
  await arrived;
  opening = false;
  if (sheet.peek() && !entry().sheet) history.pushState({ depth: entry().depth + 1, sheet: true }, "");
}

async function leaveSheetEntry() {
  await arrived;
  if (!sheet.peek() && entry().sheet) stepBack();
}

export function closeSheet() {
  sheet.value = undefined;
  // A page or another sheet may follow at once, and then takes over the entry.
  setTimeout(leaveSheetEntry);
}

/** Gives a function that closes the sheet which is open now, and leaves any later one alone. */
export function sheetCloser() {
  const opened = sheet.peek();
  return () => void (sheet.peek() === opened && closeSheet());
}
