import { ask, t } from "./client.js";
import { button, choices, failure, fill, h, keyed, lines, whenChanged } from "./dom.js";

const mostLines = 5000;

/** @type {(scope: object, file: Answers["change-set"]["Files"][0]) => HTMLElement} */
function fileRow(scope, file) {
  const diff = h("div");
  const toggle = async () => {
    if (diff.hasChildNodes()) return fill(diff);
    const all = await ask("file-diff", { ...scope, file: file.ID });
    fill(diff, lines(all.slice(0, mostLines)), all.length > mostLines && h("small", "", t("timeline.moreLines", { N: all.length - mostLines })));
  };
  const name = h("span", "one grow", file.Name);
  const row = h("div", "row", button("tile grow", toggle, name, h("small", "whole", `${file.Kind} ${file.Lines}`)));
  const heading = file.Heading !== "" && h("p", "thin dim", h("b", "", file.Heading));
  const caution = file.Caution !== "" && h("div", "thin", h("small", file.Doubted ? "warning" : "", file.Caution));
  return h("div", "", heading, row, caution, diff);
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
