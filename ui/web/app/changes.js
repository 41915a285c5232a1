import { ask, t } from "./client.js";
import { button, choices, failure, fill, h, keyed, lines, whenChanged } from "./dom.js";

const pieceLines = 100;

/**
 * The browser lays out only the pieces that are near the screen.
 * @param {Line[]} all
 */
function diffBox(all) {
  const box = h("div", "diff");
  for (let from = 0; from < all.length; from += pieceLines) box.append(lines(all.slice(from, from + pieceLines)));
  return box;
}

/** @type {(scope: object, file: Answers["change-set"]["Files"][0]) => HTMLElement} */
function fileRow(scope, file) {
  const diff = h("div");
  const toggle = async () => {
    if (diff.hasChildNodes()) return fill(diff);
    fill(diff, diffBox(await ask("file-diff", { ...scope, file: file.ID })));
  };
  const name = h("span", "one grow", file.Name);
  const row = h("div", "row", button("tile grow", toggle, name, h("small", "whole", `${file.Kind} ${file.Lines}`)));
  const heading = file.Heading !== "" && h("p", "thin dim", h("b", "", file.Heading));
  const caution = file.Caution !== "" && h("div", "thin", h("small", file.Doubted ? "warning" : "", file.Caution));
  return h("div", "file", heading, row, caution, diff);
}

/** @type {(classes: string, text: string) => HTMLElement} */
const note = (classes, text) => h("p", `thin ${classes}`, text);

/** @typedef {[key: unknown, make: () => HTMLElement]} Row */

/** @type {(scope: object, set: Answers["change-set"]) => Row[]} */
function rowsOf(scope, set) {
  /** @type {(classes: string, texts: string[] | null) => Row[]} */
  const notes = (classes, texts) => (texts ?? []).map((text) => [text, () => note(classes, text)]);
  /** @type {Row[]} */
  const files = set.Files.map((file) => [[scope, file], () => fileRow(scope, file)]);
  const none = notes("dim", files.length === 0 ? [t("web.noChanges")] : []);
  return [...notes("warning", set.Warnings), ...files, ...none, ...notes("dim", set.Notes)];
}

/**
 * @param {string} session
 * @returns {import("./session.js").View}
 */
export function changesView(session) {
  const list = h("div", "scroll thin");
  const [showRows, changed] = [keyed(list), whenChanged()];
  let scope = { session, git: false };
  const load = async () => {
    const asked = scope;
    try {
      const set = await ask("change-set", asked);
      if (asked === scope) showRows(rowsOf(asked, set));
    } catch (error) {
      showRows([[String(error), () => failure(error)]]);
    }
  };
  const ways = choices([["", t("review.session")], ["git", t("review.git")]], "", (way) => ((scope = { session, git: way === "git" }), load()));
  return { element: h("div", "page", h("div", "thin", ways), list), follow: (s) => changed([s.Lines, s.State], () => void load()) };
}
