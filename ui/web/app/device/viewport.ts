import { signal } from "@preact/signals";

const wideScreen = matchMedia("(min-width: 44rem)");

/** Says that there is room for a list beside the page. */
export const wide = signal(wideScreen.matches);

/** Keeps the app within what is visible. iOS lays its keyboard over the page, and then pans the page under it. */
export function followViewport() {
  wideScreen.addEventListener("change", () => (wide.value = wideScreen.matches));
  const viewport = visualViewport;
  if (!viewport) return;
  const fit = () => {
    const zoomed = viewport.scale > 1.01;
    const { style } = document.documentElement;
    style.setProperty("--visible-height", zoomed ? "" : `${viewport.height}px`);
    style.setProperty("--visible-top", zoomed ? "" : `${viewport.offsetTop}px`);
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}
