// The small parts that pages are made of. A string only ever becomes a text node.
import { t } from "./client.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {(parent: Element, ...children: Child[]) => void} */
export const fill = (parent, ...children) => parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function h(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  fill(element, ...children);
  return element;
}

/** @type {Record<string, string>} */
const shapes = {
  diamond: "M7 2l5 5-5 5-5-5z", tick: "M2.8 7.4l2.8 2.8 5.6-6", triangle: "M7 2.8l4.8 8.4H2.2z", ring: "M7 3.6a3.4 3.4 0 1 0 .01 0", dot: "M7 4.4a2.6 2.6 0 1 0 .01 0", dash: "M3.5 7h7",
  cross: "M3.5 3.5l7 7M10.5 3.5l-7 7", plus: "M3.5 7h7M7 3.5v7", dots: "M2.5 7h.3M6.9 7h.3M11.3 7h.3", left: "M8.5 3.5L5 7l3.5 3.5", right: "M5.5 3.5L9 7l-3.5 3.5",
  up: "M3.5 8.5L7 5l3.5 3.5", down: "M3.5 5.5L7 9l3.5-3.5", inbox: "M1.5 8l1.8-5.5h7.4L12.5 8v3.5h-11zM1.5 8h3.2l.8 1.5h3L9.3 8h3.2", sessions: "M2 3h10M2 7h10M2 11h10", settings: "M1.5 4h11M1.5 10h11M5 2v4M9 8v4",
};

/** @param {string} name */
export function icon(name, classes = "") {
  const [svg, path] = [document.createElementNS("http://www.w3.org/2000/svg", "svg"), document.createElementNS("http://www.w3.org/2000/svg", "path")];
  svg.setAttribute("viewBox", "0 0 14 14");
  svg.setAttribute("class", classes);
  svg.ariaHidden = "true";
  path.setAttribute("d", shapes[name] ?? "");
  if (["diamond", "triangle", "dot"].includes(name)) path.setAttribute("fill", "currentColor");
  svg.append(path);
  return svg;
}

/** @type {Record<string, string>} */
const marks = {
  waiting: "diamond", request: "diamond", terminal: "diamond",
  failed: "triangle", refused: "triangle", warning: "triangle", "tests-failed": "triangle",
  done: "tick", working: "dot", up: "dot", down: "dash",
};

/**
 * Colour always comes with a shape.
 * @param {string} state
 */
export const mark = (state) => icon(marks[state] ?? "ring", state);

/** @param {unknown} error */
export const failure = (error) => h("p", "failed", error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) => void sheet(t("dialog.failed"), failure(error));

/**
 * A button takes no second press while its work is under way, and a failure of that is shown.
 * @param {string} classes
 * @param {() => unknown} act
 * @param {Child[]} children
 */
export function button(classes, act, ...children) {
  const element = h("button", classes, ...children);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await act();
    } catch (error) {
      report(error);
    }
    element.ariaBusy = null;
  });
  return element;
}

/** @type {(name: string, shape: string, act: () => unknown, classes?: string) => HTMLButtonElement} */
export const iconButton = (name, shape, act, classes = "quiet") => Object.assign(button(`icon ${classes}`, act, icon(shape)), { ariaLabel: name });

/** @type {(placeholder: string, value?: string) => HTMLInputElement} */
export const field = (placeholder, value = "") => Object.assign(h("input"), { placeholder, value, ariaLabel: placeholder, autocapitalize: "off", spellcheck: false });

/** @type {(placeholder: string, rows: number) => HTMLTextAreaElement} */
export const area = (placeholder, rows) => Object.assign(h("textarea"), { placeholder, rows, ariaLabel: placeholder });

/** @type {(label: string, checked: boolean) => [HTMLLabelElement, HTMLInputElement]} */
export function toggle(label, checked) {
  const box = Object.assign(h("input"), { type: "checkbox", checked });
  return [h("label", "", box, label), box];
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function choices(options, chosen, choose) {
  const row = h("div", "wrap");
  for (const [value, label] of options) {
    const option = button("quiet", () => {
      for (const other of row.children) other.ariaPressed = String(other === option);
      return choose(value);
    }, label);
    option.ariaPressed = String(value === chosen);
    row.append(option);
  }
  return row;
}

/** @type {(title: string, ...children: Child[]) => HTMLDialogElement} */
export function sheet(title, ...children) {
  const dialog = h("dialog");
  dialog.append(h("div", "column", h("h2", "one", title), ...children, button("quiet", () => dialog.close(), t("dialog.close"))));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @type {(title: string, hint: string) => HTMLElement} */
export const empty = (title, hint) => h("div", "empty", Object.assign(h("img"), { src: "puffin.svg", alt: "" }), h("h1", "", title), h("p", "dim", hint));

// In the order of ui/present's kinds.
const lineKinds = ["", "", "added", "removed", "", "heading", "aside"];

/** @param {Line[]} all */
export function lines(all) {
  const [box, numbered] = [h("div", "lines"), all.some((line) => line.Number || line.Kind === 2 || line.Kind === 3)];
  for (const line of all) {
    const gutter = `${line.Number ?? ""} ${{ 2: "+", 3: "−" }[line.Kind] ?? " "}`;
    box.append(h("div", lineKinds[line.Kind], numbered && h("i", "", gutter), h("span", "", ...line.Parts.map((part, i) => (i % 2 ? h("mark", "", part) : part)))));
  }
  return box;
}

/**
 * Gives a function that runs work only when what it depends on has changed, so that no button is replaced under a finger.
 * @returns {(inputs: unknown, work: () => void) => void}
 */
export function whenChanged() {
  /** @type {string | undefined} */
  let seen;
  return (inputs, work) => {
    if (seen === JSON.stringify(inputs)) return;
    seen = JSON.stringify(inputs);
    work();
  };
}

/**
 * Keeps a list's rows by their keys, and makes anew only those that differ.
 * @param {Element} list
 * @returns {(rows: [key: unknown, make: () => HTMLElement][]) => void}
 */
export function keyed(list) {
  /** @type {Map<string, HTMLElement>} */
  let kept = new Map();
  return (rows) => {
    kept = new Map(rows.map(([key, make]) => [JSON.stringify(key), kept.get(JSON.stringify(key)) ?? make()]));
    const wanted = new Set(kept.values());
    for (const child of Array.from(list.children)) if (!(child instanceof HTMLElement && wanted.has(child))) child.remove();
    let at = 0;
    for (const row of wanted) if (list.children[at++] !== row) list.insertBefore(row, list.children[at - 1] ?? null);
  };
}

/** @param {string} place */
export const go = (place) => void (location.hash = place);
