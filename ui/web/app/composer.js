import { ask, handOver, send, t } from "./client.js";
import { area, button, fill, h, iconButton, report } from "./dom.js";

/** @type {Map<string, string>} */
const drafts = new Map();

/**
 * Gives a button that has the user choose pictures.
 * @param {(files: File[]) => Promise<unknown> | void} take
 */
export function picturePicker(take, inWords = false) {
  const input = Object.assign(h("input"), { type: "file", accept: "image/*", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) Promise.resolve(take(files)).catch(report);
  });
  return h("div", "whole", input, inWords ? button("quiet", () => input.click(), t("launch.image")) : iconButton(t("launch.image"), "plus", () => input.click(), ""));
}

/** @param {string} session */
export function composer(session) {
  const [pending, hint, text] = [h("div", "column tight"), h("small"), area(t("composer.reply"), 1)];
  const write = (/** @type {string} */ draft) => {
    drafts.set(session, (text.value = draft));
    text.rows = Math.min(draft.split("\n").length + Math.floor(draft.length / 40), 5);
    sending.disabled = !draft.trim();
    offerCommand();
  };
  /**
   * The text stays in its field until the workstation has it.
   * @param {(draft: string) => Promise<unknown>} deliver
   */
  const submit = async (deliver) => {
    const sent = text.value;
    await deliver(sent);
    if (text.value.startsWith(sent)) write(text.value.slice(sent.length));
  };
  const sending = button("primary", () => submit((draft) => send("tell", { session, text: draft })), t("composer.send"));
  const runCommand = () => submit((command) => send("run-command", { session, command }));
  const commandRow = h("div", "wrap", button("quiet", runCommand, t("command.run")));
  let takesCommands = false;
  const offerCommand = () => {
    commandRow.hidden = !takesCommands || !/^\/\p{L}\P{C}*$/u.test(text.value);
  };
  const quick = h("div", "wrap", ...["goOn", "test", "commit"].map((name) => button("quiet", () => write(t(`quick.${name}`)), t(`quick.${name}`))));
  const entry = h("div", "row", picturePicker(async (files) => send("give", { session, paths: await Promise.all(files.map(handOver)) })), text, sending);
  const element = h("div", "column tight thin", pending, quick, commandRow, entry, hint);
  text.addEventListener("input", () => write(text.value));
  write(drafts.get(session) ?? "");
  return {
    element,
    /** @type {(s: Session, not: Answers["abilities"] | undefined, shown: boolean, asks: boolean) => void} */
    draw(s, not, shown, asks) {
      [element.hidden, entry.hidden] = [!shown, (!s.Live || Boolean(not?.Send)) && !text.value];
      // Nothing under a card may come or go, or its buttons would move under a finger.
      [pending.hidden, hint.hidden, quick.hidden] = [asks, asks, entry.hidden || s.Busy || asks];
      takesCommands = not?.Command === "" && !asks;
      offerCommand();
      text.placeholder = t(s.Busy ? "web.queue" : "composer.reply");
      hint.textContent = not?.Send || (s.Busy ? "" : (not?.Wake ?? ""));
    },
    async loadParcels() {
      fill(pending, ...(await ask("parcels")).filter((parcel) => parcel.Session === session).slice(-3).map((parcel) =>
        h("div", "row thin", h("div", "column tight grow", h("span", "one", parcel.Text), h("small", "", parcel.State)),
          iconButton(t(parcel.Queued ? "parcel.cancel" : "parcel.clear"), "cross", () => send("withdraw", { parcel: parcel.ID, sent: !parcel.Queued })))));
    },
  };
}
