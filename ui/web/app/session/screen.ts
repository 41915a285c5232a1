// The terminal emulator, which is loaded when it is first used.
import type { Terminal } from "@xterm/xterm";
import { loadLater } from "../device/install";
import type * as Emulating from "../later/terminal";

/** The colours of the desktop's terminal. */
const theme = {
  background: "#0b0c0f",
  foreground: "#f2f3f5",
  black: "#343841",
  red: "#f2695c",
  green: "#5cc98a",
  yellow: "#f5b544",
  blue: "#62a8ff",
  magenta: "#c5a3f5",
  cyan: "#86d0dd",
  white: "#c7cbd2",
};

function loadStyles(): Promise<unknown> {
  if (document.querySelector("link[data-terminal]")) return Promise.resolve();
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "later/terminal.css" });
  document.head.append(link);
  return new Promise((resolve, reject) => {
    link.addEventListener("load", () => resolve((link.dataset.terminal = "")));
    link.addEventListener("error", () => reject(new Error(link.href)));
  });
}

export interface Screen {
  terminal: Terminal;
  /** Gives the terminal as many columns and rows as fit. */
  fit(): void;
}

/** Puts an emulator into an element, until leaving is aborted. */
export async function openScreen(element: HTMLElement, leaving: AbortSignal): Promise<Screen> {
  const [library] = await Promise.all([loadLater<typeof Emulating>("terminal"), loadStyles()]);
  leaving.throwIfAborted();
  const style = getComputedStyle(element);
  const terminal = new library.Terminal({
    theme,
    fontFamily: style.fontFamily,
    fontSize: Number.parseFloat(style.fontSize),
    scrollback: 0, // tmux has it
    // A program's output must not be able to open an address.
    linkHandler: { activate() {} },
  });
  const fitter = new library.FitAddon();
  terminal.loadAddon(fitter);
  terminal.open(element);
  leaving.addEventListener("abort", () => terminal.dispose());
  return { terminal, fit: () => fitter.fit() };
}
