import { render } from "preact";
import { keepUpdated, register } from "./device/install";
import { followAlerts } from "./device/alerts";
import { guardTaps } from "./device/steady";
import { followViewport } from "./device/viewport";
import { start } from "./link/client";
import { App } from "./pages/App";
import { followHome } from "./state/home";
import { fail } from "./state/notices";
import { followReplies } from "./state/replies";
import { followHistory } from "./state/route";
import { loadTexts } from "./state/texts";

followHistory();
followViewport();
guardTaps();
const catalogue = await loadTexts();
const started = start(catalogue);
followHome();
followReplies();

const root = document.querySelector("#app") as HTMLElement;
root.replaceChildren();
render(<App />, root);

// The service worker comes second, so that it finds the client in the browser's cache and does not load it again.
await started.catch(fail);
if ("serviceWorker" in navigator) {
  keepUpdated();
  register().then(followAlerts).catch(fail);
}
