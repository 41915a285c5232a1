// A card belongs to one request for its whole life, so its buttons can answer no other.
import { ask, send, t } from "./client.js";
import { button, failure, field, fill, h, icon, iconButton, lines } from "./dom.js";

const settleMs = 500;
// Each extension crosses the link, so not every key sends one.
const extendEveryMs = 1000;

/**
 * A tap that was meant for what stood there before must not land on a card.
 * @param {HTMLElement} element
 */
function settle(element) {
  element.inert = true;
  setTimeout(() => (element.inert = false), settleMs);
}

/**
 * Gives a field in which typing keeps a request from running out.
 * @param {string} request
 * @param {string} hint
 */
function extendingField(request, hint) {
  const input = field(hint);
  let extendedAt = -Infinity;
  const extend = () => {
    if (performance.now() - extendedAt < extendEveryMs) return;
    extendedAt = performance.now();
    // If the request is over, its card is about to go.
    send("extend", { request }).catch(() => {});
  };
  input.addEventListener("focus", extend);
  input.addEventListener("input", extend);
  return input;
}

/** @type {(request: string, always: Always, label: string, reason: () => string) => HTMLElement | null} */
const alwaysRow = (request, always, label, reason) =>
  always.Words && h("div", "column", lines(always.Words.map((text, i) => ({ Parts: [text], Kind: i ? 1 : 6 }))), button("", () => send("always", { request, rules: always.Rules, reason: reason() }), label));

/** @type {(request: string, card: Card) => import("./dom.js").Child[]} */
function approval(request, card) {
  const drawer = Object.assign(h("div", "column"), { hidden: true });
  const open = (/** @type {string} */ name, /** @type {import("./dom.js").Child[]} */ ...children) => {
    drawer.hidden = !drawer.hidden && drawer.title === name;
    drawer.title = name;
    fill(drawer, ...children);
    return send("extend", { request });
  };
  const plan = card.Kind === "plan";
  const reason = extendingField(request, t(plan ? "card.feedbackHint" : "card.reasonHint"));
  const denyMore = () =>
    open(card.No, h("div", "row", reason, button("", () => send("deny", { request, reason: reason.value }), t(plan ? "card.sendFeedback" : "card.denyReason"))), alwaysRow(request, card.Deny, t("card.alwaysDeny"), () => reason.value));
  const allowMore = () => open(card.Yes, button("", () => send("allow", { request, for_session: true }), t("card.allowSession")), alwaysRow(request, card.Allow, t("card.alwaysAllow"), () => ""));
  const [text, scrolls] = [lines(card.Lines), Object.assign(h("small", "waiting", t("card.scrolls", { Count: card.Lines.length })), { hidden: true })];
  new ResizeObserver(() => (scrolls.hidden = text.scrollHeight <= text.clientHeight + 1)).observe(text);
  return [
    text, scrolls, ...(card.Risks ?? []).map((risk) => h("p", "row failed", icon("triangle"), risk)), ...(card.Notes ?? []).map((note) => h("small", "", note)), drawer, handBack(request, card),
    h("div", "row apart",
      h("div", "wrap", button("", () => send("deny", { request }), card.No), iconButton(t("card.denyMore"), "down", denyMore, "")),
      h("div", "wrap", button("primary", () => send("allow", { request }), card.Yes), !plan && iconButton(t("card.allowMore"), "down", allowMore, "primary"))),
  ];
}

/** @type {(request: string, card: Card) => HTMLElement | false} */
const handBack = (request, card) => card.Returns && button("quiet", () => send("dismiss", { item: request }), t("card.terminal"));

/** @type {(request: string, card: Card, answers: string[], turn: (answers: string[]) => void) => import("./dom.js").Child[]} */
function question(request, card, answers, turn) {
  const all = card.Questions ?? [];
  const asked = all[answers.length];
  if (!asked) return [];
  const give = (/** @type {string} */ answer) => (answers.length + 1 < all.length ? turn([...answers, answer]) : send("answer", { request, answers: [...answers, answer] }));
  const options = (asked.Options ?? []).map((option) => {
    const pick = () => (asked.Several ? (tile.ariaPressed = String(tile.ariaPressed !== "true")) : give(option.Value));
    const tile = button("tile", pick, h("span", "column tight", option.Label, option.Description !== "" && h("small", "", option.Description)));
    return Object.assign(tile, { value: option.Value });
  });
  const own = extendingField(request, t("card.answerHint"));
  const submit = () => {
    const parts = [...options.filter((tile) => tile.ariaPressed === "true").map((tile) => tile.value), own.value.trim()].filter(Boolean);
    return parts.length > 0 && give(parts.join(", "));
  };
  return [
    h("div", "column options", h("h3", "said", asked.Text), ...options), all.length > 1 && h("small", "", t("card.questionPlace", { N: answers.length + 1, Total: all.length })),
    asked.Several && h("small", "", t("card.pickSeveral")), (asked.FreeText || asked.Several) && h("div", "row", asked.FreeText && own, button("", submit, t("card.send"))),
    h("div", "row apart", handBack(request, card), answers.length > 0 && button("", () => turn(answers.slice(0, -1)), t("card.back"))),
  ];
}

/**
 * Gives a place for one card at a time. Nothing can be allowed before the whole request has come.
 * @param {HTMLElement} [heading]
 */
export function cardSlot(heading) {
  const [element, countdown] = [Object.assign(h("section", "panel card column"), { hidden: true }), h("small", "whole")];
  /** @type {Item | undefined} */
  let current;
  let ticking = 0;
  const tick = () => {
    const left = Math.max(Math.ceil((Date.parse(current?.Deadline ?? "") - Date.now()) / 1000), 0);
    countdown.textContent = current?.Deadline ? t("card.countdown", { Time: `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` }) : "";
  };
  /** @type {(request: string, card: Card, answers?: string[]) => void} */
  const draw = (request, card, answers = []) => {
    const wish = h("div", "row waiting wish", icon("diamond"), h("b", "whole", card.Wish), h("span", "one grow dim", card.Reason), countdown);
    fill(element, heading, wish, ...(card.Kind === "question" ? question(request, card, answers, (given) => draw(request, card, given)) : approval(request, card)));
    settle(element);
  };
  const load = (/** @type {string} */ request) => {
    fill(element, heading, h("p", "dim", t("card.loading")));
    ask("whole-request", { request }).then(
      (card) => current?.ID === request && draw(request, card),
      (error) => current?.ID === request && fill(element, heading, failure(error), button("", () => load(request), t("phone.retry"))),
    );
  };
  return {
    element,
    /** @param {Item | undefined} item */
    show(item) {
      const isNew = item?.ID !== current?.ID;
      [current, element.hidden] = [item, !item];
      clearInterval(ticking);
      if (item?.Deadline) ticking = setInterval(tick, 1000);
      tick();
      if (item && isNew) load(item.ID);
    },
  };
}
