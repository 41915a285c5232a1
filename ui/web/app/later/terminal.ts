// oxlint-disable-next-line import/no-unassigned-import
import "@xterm/xterm/css/xterm.css";
export { FitAddon } from "@xterm/addon-fit";
export { Terminal } from "@xterm/xterm";
