// Nothing that has just appeared or moved takes a tap, since the tap was meant for what stood there before. This holds
// for every control, except those inside [data-instant], whose taps are harmless or have to be quick. Those inside
// [data-movable] are pushed about by the keyboard, so they wait only when they are new.

/** A control that answers a request waits as long as on the desktop. For others, a double tap's length is enough. */
const answerMs = 500;
const otherMs = 300;
/** A control that moves by less than this is still under the same finger. */
const slack = 8;

interface Standing {
  x: number;
  y: number;
  timer: number;
}

const standing = new WeakMap<HTMLElement, Standing>();

/** Gives a control's place, which neither scrolling nor an animation changes. */
function placeOf(control: HTMLElement) {
  let x = 0;
  let y = 0;
  for (let part: HTMLElement | null = control; part; part = part.offsetParent as HTMLElement | null) {
    x += part.offsetLeft;
    y += part.offsetTop;
  }
  return { x, y };
}

function unsettle(control: HTMLElement, place: { x: number; y: number }) {
  clearTimeout(standing.get(control)?.timer);
  control.dataset.unsettled = "";
  const wait = control.closest("[data-answers]") ? answerMs : otherMs;
  const timer = setTimeout(() => delete control.dataset.unsettled, wait);
  standing.set(control, { ...place, timer });
}

function lookForMoves() {
  const controls = document.querySelectorAll<HTMLElement>(
    ":is(button, a, label):not([data-instant], [data-instant] *)",
  );
  const places = Array.from(controls, (control) => ({ control, place: placeOf(control) }));
  for (const { control, place } of places) {
    const before = standing.get(control);
    const moved = before && (Math.abs(before.x - place.x) > slack || Math.abs(before.y - place.y) > slack);
    if (!before || (moved && !control.closest("[data-movable]"))) unsettle(control, place);
  }
}

/** Treats every control as new, as when the app comes back to the front or a sheet no longer covers it. */
export function unsettleAll() {
  for (const control of document.querySelectorAll<HTMLElement>("[data-answers] button"))
    unsettle(control, placeOf(control));
}

const isUnsettled = (event: Event) =>
  event.target instanceof Element && event.target.closest("[data-unsettled]") !== null;

export function guardTaps() {
  let frame = 0;
  const lookSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(lookForMoves);
  };
  const changes = {
    childList: true,
    subtree: true,
    characterData: true,
    attributeFilter: ["class", "style", "hidden"],
  };
  new MutationObserver(lookSoon).observe(document.body, changes);
  new ResizeObserver(lookSoon).observe(document.body);
  document.addEventListener("visibilitychange", unsettleAll);

  // A finger that came down too early must not count, however long it stays.
  let cameEarly = false;
  const noteTouch = (event: Event) => {
    lookForMoves();
    cameEarly = isUnsettled(event);
  };
  const checkClick = (event: MouseEvent) => {
    lookForMoves();
    const isRefused = isUnsettled(event) || (cameEarly && event.detail > 0);
    cameEarly = false;
    if (!isRefused) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", noteTouch, { capture: true, passive: true });
  addEventListener("click", checkClick, { capture: true });
}
