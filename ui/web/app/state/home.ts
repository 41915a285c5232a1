// The latest that is known of the workstations.
import { computed, signal } from "@preact/signals";
import { send, watch } from "../link/client";
import type { Home } from "../link/types";
import { earlierPrompts } from "./messages";
import { kept } from "./stored";

/** How often a link that seems to be up is tested while the app is in front. */
const testEveryMs = 5000;
const saveEveryMs = 2000;

/** What the app starts with, until a workstation has been heard. */
const saved = kept<(Pick<Home, "Inbox" | "Due" | "Machines"> & { at: number }) | null>("home", null);

/** It is undefined until the client has started. */
export const home = signal<Home | undefined>();

export const machines = computed(() => home.value?.Machines ?? []);

/** Changes whenever a link does, so that what has failed is asked for again. */
export const links = computed(() => machines.value.map((machine) => machine.Name + machine.State).join());

export const allConnected = computed(() => machines.value.length > 0 && machines.value.every((m) => m.State === "up"));

/** The inbox, with the time from which it is if that is before this start. */
export const inbox = computed(() => {
  const live = home.value;
  const earlier = saved.value;
  if (earlier && !live?.Heard) return { groups: earlier.Inbox, due: earlier.Due, from: earlier.at };
  return { groups: live?.Inbox ?? [], due: live?.Due ?? 0, from: 0 };
});

/** The workstations, as far as they are known before the client has started. */
export const machineLabels = computed(
  () => (home.value ?? saved.value)?.Machines.map((machine) => machine.Label) ?? [],
);

/** What is to be saved next. It is undefined while there is nothing new. */
let unsaved: typeof saved.value | undefined;

function note(live: Home) {
  // A phone that has left its last workstation, or has been removed, keeps only what the user has not sent.
  if (live.Machines.every((machine) => machine.State === "refused")) {
    earlierPrompts.value = [];
    unsaved = null;
    save();
  } else if (live.Machines.some((machine) => machine.State === "up")) {
    unsaved = { Inbox: live.Inbox, Due: live.Due, Machines: live.Machines, at: Date.now() };
  }
}

function save() {
  if (unsaved !== undefined) saved.value = unsaved;
  unsaved = undefined;
}

export const reconnect = (woken: boolean) => send("reconnect", { woken }).catch(() => {}); // it cannot fail

export function followHome() {
  let watching = new AbortController();
  const draw = (newer: Home) => {
    note(newer);
    home.value = newer;
  };
  const follow = () => {
    watching.abort();
    watching = new AbortController();
    if (document.hidden) save();
    else watch(draw, watching.signal);
  };
  follow();
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void reconnect(true);
    follow();
  });
  addEventListener("pagehide", save);
  setInterval(save, saveEveryMs);
  addEventListener("online", () => reconnect(true));
  addEventListener("offline", () => reconnect(true));
  setInterval(() => document.hidden || reconnect(false), testEveryMs);
}
