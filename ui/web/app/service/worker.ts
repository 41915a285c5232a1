// The service worker keeps the app's files, and shows pushes.
import type { CoreAlert } from "../link/types";
import { leavePlace, setWaiting } from "./shared";

/** The server puts this in front of the script. */
declare const release: { version: string; files: string[]; languages: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;

async function keepFiles() {
  const languages = navigator.languages.map((locale) => locale.split("-")[0] ?? "");
  const language = languages.find((code) => release.languages.includes(code)) ?? "en";
  const cache = await caches.open(release.version);
  await cache.addAll([...release.files, `texts/${language}.json`]);
  await worker.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter((name) => name !== release.version);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const address = request.url.split(/[?#]/)[0] ?? "";
  const { scope } = worker.registration;
  const cache = await caches.open(release.version);
  const isApp = request.mode === "navigate" && address === scope;
  const kept = await cache.match(isApp ? "index.html" : address, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && address.startsWith(`${scope}later/`)) await cache.put(address, response.clone());
  return response;
}

/**
 * Chrome holds it against a site if a push leaves no notification on show. So a withdrawal becomes a silent
 * "Answered", which stays if it is the only one, until the next push or the app's next start.
 */
async function show(alert: CoreAlert) {
  const withdrawn = alert.withdrawn ?? false;
  const others = (await worker.registration.getNotifications()).filter((shown) => shown.tag !== alert.item);
  const options = { body: alert.body ?? "", tag: alert.item, icon: "icon.png", data: alert };
  // Without renotify, an alert that takes the place of another would make no sound.
  const loudness = { silent: withdrawn, renotify: !withdrawn };
  await worker.registration.showNotification(alert.title, { ...options, ...loudness });
  for (const shown of others) if (shown.data?.withdrawn) shown.close();
  if (withdrawn && others.some((shown) => !shown.data?.withdrawn)) {
    for (const shown of await worker.registration.getNotifications({ tag: alert.item })) shown.close();
  }
  const { from, waiting = 0 } = alert;
  if (from && (alert.session || withdrawn)) await setWaiting((before) => ({ ...before, [from]: waiting }));
}

function placeOf(alert: CoreAlert): string {
  if (!alert.session) return "inbox";
  const isRequest = alert.blocks && alert.item !== alert.session;
  return new URLSearchParams(isRequest ? { inbox: alert.item } : { session: alert.session }).toString();
}

async function open(alert: CoreAlert) {
  const place = placeOf(alert);
  await leavePlace(place);
  const [page] = await worker.clients.matchAll({ type: "window" });
  if (!page) return worker.clients.openWindow(`./#${place}`);
  page.postMessage(place, []);
  return page.focus();
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("push", (event) => event.waitUntil(show(event.data?.json())));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
