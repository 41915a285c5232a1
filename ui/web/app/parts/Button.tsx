import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fail } from "../state/notices";
import { Icon, type Shape } from "./Icon";

interface Props {
  /** If this gives a promise, the button shows that it is busy and takes no other tap meanwhile. */
  onTap(): unknown;
  /** Further classes: primary, quiet, danger, tile or pill. */
  look?: string;
  icon?: Shape;
  /** The name of a button that has only an icon, or whose content does not say what it does. */
  label?: string;
  disabled?: boolean;
  busy?: boolean;
  pressed?: boolean;
  expanded?: boolean;
  children?: ComponentChildren;
}

/** Keeps the keyboard up, since the page would otherwise move between the touch and its click. */
const keepFocus = (event: Event) => event.preventDefault();

export function Button({ onTap, look = "", icon, label, disabled, busy, pressed, expanded, children }: Props) {
  const [working, setWorking] = useState(false);
  const isBusy = working || busy;
  const tap = () => {
    if (isBusy) return;
    const result = onTap();
    if (!(result instanceof Promise)) return;
    setWorking(true);
    result.catch(fail).finally(() => setWorking(false));
  };
  return (
    <button
      type="button"
      class={`${look} ${children === undefined ? "round" : ""}`}
      aria-label={label}
      aria-busy={isBusy || undefined}
      aria-pressed={pressed}
      aria-expanded={expanded}
      disabled={disabled}
      onMouseDown={keepFocus}
      onClick={tap}
    >
      {icon && <Icon shape={icon} />}
      {children}
      {isBusy && <Icon shape="spinner" tone="busy" />}
    </button>
  );
}
