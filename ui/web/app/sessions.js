import { ask, t } from "./client.js";
import { button, empty, failure, field, fill, go, h, keyed, mark, whenChanged } from "./dom.js";

const [pastPage, mostHits] = [25, 50];

/**
 * A search starts once typing has paused. A text of one or two letters is slow to find, and seldom meant.
 * @param {string} text
 */
const pauseMsFor = (text) => (text.trim().length <= 2 ? 200 : 40);

/** @type {(s: Session) => [unknown, () => HTMLElement]} */
const sessionRow = (s) => [
  [s.ID, s.Title, s.Age, s.State, s.Status, s.Lines],
  () => h("div", "row", button("tile grow", () => go(`session=${s.ID}`), h("span", "chip", s.Chip), h("span", "column tight grow",
    h("span", "row", h("span", "one grow", s.Title), h("small", "whole", s.Age)),
    h("span", "row", s.Live && mark(s.State), h("small", `one grow ${s.State}`, s.Live ? s.Status : s.Place), h("small", "whole", s.Lines))))),
];

/** @type {(name: string) => [unknown, () => HTMLElement]} */
const heading = (name) => [name, () => h("small", "one thin", name)];

/** @returns {Part} */
export function sessionsPage() {
  const [search, list, hits, limits] = [field(t("search.placeholder")), h("div", "scroll thin"), h("div", "scroll thin"), h("div", "column tight pad")];
  const [showRows, pastChanged] = [keyed(list), whenChanged()];
  /** @type {[Session[], Session[]]} */
  let [live, past] = [[], []];
  let [wanted, pause] = [pastPage, 0];
  const draw = () => {
    const ended = past.filter((s) => !live.some((other) => other.ID === s.ID));
    const rows = [...new Set(live.map((s) => s.Project))].toSorted().flatMap((project) => [heading(project), ...live.filter((s) => s.Project === project).map(sessionRow)]);
    if (ended.length > 0) rows.push(heading(t("history.title")), ...ended.map(sessionRow));
    const moreRow = () => h("div", "column", button("quiet", showMore, t("history.more")));
    if (past.length === wanted) rows.push([wanted, moreRow]);
    showRows(rows.length > 0 ? rows : [[null, () => empty(t("empty.title"), t("phone.emptyHint"))]]);
  };
  // Whether past is as new as the last change to History.
  let fresh = false;
  const loadPast = async (/** @type {number} */ limit) => {
    fresh = false;
    const found = await ask("history", { limit });
    if (limit !== wanted) return;
    past = found;
    fresh = true;
    draw();
  };
  // The steps grow, so that the oldest sessions are a few taps away.
  const showMore = async () => {
    const before = past;
    const step = Math.max(pastPage, Math.floor(wanted / 2));
    const older = await ask("history", { skip: before.length, limit: step });
    wanted += step;
    if (!fresh || past !== before) return loadPast(wanted);
    past = [...before, ...older];
    draw();
  };
  const find = async (/** @type {string} */ text) => {
    const found = await ask("search", { text, limit: mostHits });
    const rows = found.map((hit) => h("div", "row", button("tile grow", () => go(`session=${hit.Session}`), h("span", "column tight", h("small", "one", hit.Where), hit.Text))));
    if (text === search.value) fill(hits, ...rows, rows.length === 0 && h("p", "dim thin", t("search.none")));
  };
  hits.hidden = true;
  search.addEventListener("input", () => {
    [hits.hidden, list.hidden] = [!search.value.trim(), Boolean(search.value.trim())];
    clearTimeout(pause);
    const start = () => find(search.value).catch((error) => fill(hits, failure(error)));
    if (list.hidden) pause = setTimeout(start, pauseMsFor(search.value));
  });
  return {
    element: h("div", "page", h("div", "pad", search), list, hits, limits),
    update(home) {
      live = home.Sessions.filter((s) => s.Live);
      fill(limits, ...home.Limits.map((limit) => h("small", "one", limit)));
      pastChanged([home.History, live.length], () => void loadPast(wanted));
      draw();
    },
  };
}
