import { cardSlot } from "./card.js";
import { send, t } from "./client.js";
import { button, empty, fill, go, h, icon, iconButton, keyed, mark, whenChanged } from "./dom.js";

/** @param {Item} item */
function itemRow(item) {
  const look = item.Warning ? "warning" : item.Kind;
  const text = h("span", "column tight grow", h("span", "row", h("span", "one grow", item.Title), h("small", "whole", item.Age)), h("small", `one ${look}`, item.Text));
  const open = () => (item.Kind === "request" ? location.replace(`#inbox=${item.ID}`) : go(`session=${item.Session}`));
  return h("div", "row", button("tile grow", open, mark(look), text), item.Kind !== "request" && iconButton(t("inbox.dismiss"), "cross", () => send("dismiss", { item: item.ID })));
}

/**
 * The oldest request, or the wanted one, is a card within reach of a thumb.
 * @param {string} wanted
 * @returns {Part}
 */
export function inboxPage(wanted) {
  const [list, whose, calm] = [h("div", "scroll thin"), h("div"), empty(t("phone.calmTitle"), t("phone.calmHint"))];
  const [showItems, whoseChanged, card] = [keyed(list), whenChanged(), cardSlot(whose)];
  const gone = h("p", "dim pad", t("web.gone"));
  let found = wanted === "";
  return {
    element: h("div", "page", gone, list, calm, card.element),
    close: () => card.show(undefined),
    update(home) {
      const requests = home.Inbox.filter((item) => item.Kind === "request");
      // A tap on an old alert must not put another request under the thumb.
      gone.hidden = found ||= home.Inbox.some((item) => item.ID === wanted);
      const asking = requests.find((item) => item.ID === wanted) ?? (found ? requests[0] : undefined);
      const session = home.Sessions.find((s) => s.ID === asking?.Session);
      [calm.hidden, list.hidden] = [home.Inbox.length > 0, home.Inbox.length === 0];
      showItems(home.Inbox.filter((item) => item !== asking).map((item) => [item, () => itemRow(item)]));
      card.show(asking);
      if (!asking || !session) return;
      const place = requests.length > 1 ? t("queue.place", { N: requests.indexOf(asking) + 1, Total: requests.length }) : "";
      whoseChanged([session.ID, session.Place, session.Title, place], () => {
        const names = h("span", "column tight grow", h("b", "one", session.Place), h("small", "one", session.Title));
        fill(whose, h("div", "row", button("tile grow", () => go(`session=${session.ID}`), h("span", "chip", session.Chip), names, h("small", "whole", place), icon("right", "dim"))));
      });
    },
  };
}
