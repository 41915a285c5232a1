import type { ComponentChildren, Ref } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Choice } from "../link/types";
import { Button } from "./Button";
import { Icon } from "./Icon";

interface TextProps {
  label: string;
  value: string;
  onText(text: string): void;
  /** For paths, codes and arguments, which a keyboard must not correct. */
  exact?: boolean;
  focused?: boolean;
}

const uncorrected = { autocapitalize: "off", autocorrect: "off", autocomplete: "off", spellcheck: false } as const;

export function Field({ label, value, onText, exact, focused, onEnter }: TextProps & { onEnter?: () => unknown }) {
  const element = useRef<HTMLInputElement>(null);
  useEffect(() => void (focused && element.current?.focus()), []);
  return (
    <input
      ref={element}
      type="text"
      aria-label={label}
      placeholder={label}
      value={value}
      enterkeyhint={onEnter ? "go" : "done"}
      onInput={(event) => onText(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        if (onEnter) onEnter();
        else event.currentTarget.blur();
      }}
      {...(exact && uncorrected)}
    />
  );
}

interface AreaProps extends TextProps {
  rows?: number;
  readOnly?: boolean;
  handle?: Ref<HTMLTextAreaElement>;
  onFiles?: (files: File[]) => void;
}

/** A field for several lines, which grows with its text. */
export function Area({ label, value, onText, exact, focused, rows = 1, readOnly, handle, onFiles }: AreaProps) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (focused && frame.current?.querySelector("textarea")?.focus()), []);
  const paste = (event: ClipboardEvent) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) onFiles?.(files);
  };
  // The frame has an unseen copy of the text's start, which gives it the right height.
  return (
    <div ref={frame} class={`area ${exact ? "code" : ""}`} data-text={value.slice(0, 4000)}>
      <textarea
        ref={handle}
        rows={rows}
        aria-label={label}
        placeholder={label}
        value={value}
        readOnly={readOnly}
        onInput={(event) => onText(event.currentTarget.value)}
        onPaste={paste}
        {...(exact && uncorrected)}
      />
    </div>
  );
}

interface SwitchProps {
  on: boolean;
  onChange(on: boolean): void;
  children: ComponentChildren;
}

export function Switch({ on, onChange, children }: SwitchProps) {
  return (
    <label class="setting">
      <span class="grow">{children}</span>
      <input type="checkbox" role="switch" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} />
    </label>
  );
}

interface ChoosingProps {
  label: string;
  choices: Choice[];
  value: string;
  onChoose(value: string): unknown;
}

/** A row that opens the system's own picker. */
export function Select({ label, choices, value, onChoose }: ChoosingProps) {
  return (
    <label class="setting">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {choices.map((choice) => (
          <option key={choice.Value} value={choice.Value}>
            {choice.Label}
          </option>
        ))}
      </select>
      <Icon shape="down" tone="dim" />
    </label>
  );
}

/** A row of choices that are all in sight. */
export function Segments({ label, choices, value, onChoose, look = "segments" }: ChoosingProps & { look?: string }) {
  return (
    <div class={look} role="group" aria-label={label} data-instant>
      {choices.map((choice) => (
        <Button key={choice.Value} pressed={choice.Value === value} onTap={() => void onChoose(choice.Value)}>
          {choice.Label}
        </Button>
      ))}
    </div>
  );
}

/** Has the user choose files with the system's picker. */
export function pickFiles(accept: string, take: (files: File[]) => unknown) {
  document.querySelector("[data-picking]")?.remove();
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple: true, hidden: true });
  input.dataset.picking = "";
  input.dataset.instant = "";
  input.addEventListener("cancel", () => input.remove());
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    input.remove();
  });
  document.body.append(input); // Safari forgets an input that is in no page
  input.click();
}
