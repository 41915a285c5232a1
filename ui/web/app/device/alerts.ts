// Web Push. A subscription is bound to one sender's key, so this page makes that key and gives it to each workstation.
import { effect, signal } from "@preact/signals";
import { send } from "../link/client";
import type { CoreAlert, Home } from "../link/types";
import { setWaiting, takePlace } from "../service/shared";
import { allConnected, home } from "../state/home";
import { textOf } from "../state/notices";
import { go } from "../state/route";
import { t } from "../state/texts";

const keysItem = "skerry/alerts";

interface Keys {
  public_key: string;
  private_key: string;
}

export const alertsPossible = "serviceWorker" in navigator && "PushManager" in globalThis;

/** Says that this browser has a subscription. Whether each workstation has it too is in the home. */
export const subscribed = signal(false);

const encoded = (bytes: ArrayBuffer) =>
  btoa(String.fromCodePoint(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

async function makeKeys(): Promise<Keys> {
  const pair = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign"]);
  const publicKey = await crypto.subtle.exportKey("raw", pair.publicKey);
  const privateKey = await crypto.subtle.exportKey("jwk", pair.privateKey);
  return { public_key: encoded(publicKey), private_key: privateKey.d ?? "" };
}

async function subscribe(keys: Keys) {
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: keys.public_key });
  const { endpoint = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
  await send("subscribe", { push: { ...keys, endpoint, p256dh, auth, contact: location.origin } });
  subscribed.value = true;
}

async function unsubscribe() {
  subscribed.value = false;
  localStorage.removeItem(keysItem);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}

export async function turnAlertsOn() {
  if ((await Notification.requestPermission()) !== "granted") throw new Error(t("web.denied"));
  await unsubscribe();
  const keys = await makeKeys();
  try {
    await subscribe(keys);
    localStorage.setItem(keysItem, JSON.stringify(keys));
  } catch (error) {
    await unsubscribe();
    throw new Error(t("web.notSubscribed", { Cause: textOf(error) }), { cause: error });
  }
}

export async function turnAlertsOff() {
  await unsubscribe();
  await send("subscribe", {});
}

/** Makes a subscription useless to a workstation that has been left, and could not be told. */
export async function replaceAlerts(othersRemain: boolean) {
  if (subscribed.peek()) await (othersRemain ? turnAlertsOn() : unsubscribe());
}

/** Takes away the notifications of what is no longer in the inbox. */
async function withdraw(registration: ServiceWorkerRegistration, now: Home) {
  for (const shown of await registration.getNotifications()) {
    const alert: CoreAlert | null = shown.data;
    if (alert?.withdrawn || (alert?.session && !now.Items.includes(shown.tag))) shown.close();
  }
}

async function openTapped() {
  const place = await takePlace();
  if (place) await go(place);
}

/** Follows taps on notifications, keeps the badge, and renews a subscription, which the browser may have replaced. */
export async function followAlerts(registration: ServiceWorkerRegistration) {
  navigator.serviceWorker.addEventListener("message", openTapped);
  document.addEventListener("visibilitychange", () => document.hidden || openTapped());
  void openTapped();
  let shown = "";
  effect(() => {
    const now = home.value;
    const state = JSON.stringify([now?.Items, now?.Waiting, document.hidden]);
    if (!now || !allConnected.value || state === shown) return;
    shown = state;
    void setWaiting(() => now.Waiting);
    if (alertsPossible) void withdraw(registration, now);
  });
  document.addEventListener("visibilitychange", () => (shown = "")); // pushes may have come meanwhile
  const keys = localStorage.getItem(keysItem);
  // If this fails, Settings offers to turn alerts on again.
  if (alertsPossible && keys && Notification.permission === "granted")
    await subscribe(JSON.parse(keys)).catch(() => {});
}
