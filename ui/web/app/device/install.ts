// The app's own scripts: which may run as workers, and how a new version takes over.

const workers = ["link.js", "worker.js"];

interface Policy {
  createScriptURL(address: string): string;
}

const rules: Policy = {
  createScriptURL(address) {
    if (!workers.includes(address)) throw new TypeError(address);
    return address;
  },
};

const { trustedTypes } = globalThis as { trustedTypes?: { createPolicy(name: string, rules: Policy): Policy } };
const policy = trustedTypes?.createPolicy("worker", rules) ?? rules;

export const scriptAddress = (name: string) => policy.createScriptURL(name);

export const register = () => navigator.serviceWorker.register(scriptAddress("worker.js"));

/** Looks for a new version whenever the app comes to the front, and starts it when the app is next out of sight. */
export function keepUpdated() {
  let isFirst = navigator.serviceWorker.controller === null;
  let outdated = false;
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    outdated = !isFirst;
    isFirst = false;
  });
  document.addEventListener("visibilitychange", async () => {
    // The app is also out of sight while the camera or the picker of files is open.
    const isBusy = document.querySelector("[aria-busy=true], [data-picking]");
    if (document.hidden && outdated && !isBusy) location.reload();
    if (!document.hidden) await (await navigator.serviceWorker.ready).update().catch(() => {}); // it may be offline
  });
}

let loads = 0;

/** Loads a script that is no part of the first load. A browser remembers a failure by the address, so that varies. */
export function loadLater<Module>(name: string): Promise<Module> {
  const loading = import(new URL(`later/${name}.js?try=${loads}`, document.baseURI).href);
  loading.catch(() => loads++);
  return loading;
}
