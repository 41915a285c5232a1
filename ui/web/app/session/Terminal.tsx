import type { Terminal } from "@xterm/xterm";
import { useEffect, useRef, useState } from "preact/hooks";
import { openTerminal } from "../link/client";
import { Button } from "../parts/Button";
import { Warning } from "../parts/Page";
import { textOf } from "../state/notices";
import { t } from "../state/texts";
import { openScreen } from "./screen";

/** A swipe of this length turns the wheel by one step. */
const wheelStep = 32;

const arrows = [
  { shape: "left", letter: "D" },
  { shape: "down", letter: "B" },
  { shape: "up", letter: "A" },
  { shape: "right", letter: "C" },
] as const;

const withControl = (keys: string) =>
  /^[ @-z]$/.test(keys) ? String.fromCodePoint((keys.codePointAt(0) ?? 0) & 0x1f) : keys;

/** The keys that agents use, and that a phone's keyboard lacks. */
function Keys({
  terminal,
  control,
  setControl,
}: {
  terminal: Terminal | undefined;
  control: boolean;
  setControl(on: boolean): void;
}) {
  const key = (label: string, keys: string) => <Button onTap={() => terminal?.input(keys)}>{label}</Button>;
  const arrow = (letter: string) =>
    terminal?.input(`\x1b${terminal.modes.applicationCursorKeysMode ? "O" : "["}${letter}`);
  return (
    <div class="keys" data-instant>
      {key(t("key.escape"), "\x1b")}
      {key(t("key.tab"), "\t")}
      {key(t("key.shiftTab"), "\x1b[Z")}
      <Button pressed={control} onTap={() => setControl(!control)}>
        {t("key.control")}
      </Button>
      {key(t("key.interrupt"), "\x03")}
      {arrows.map(({ shape, letter }) => (
        <Button key={shape} icon={shape} label={t(`key.${shape}`)} onTap={() => arrow(letter)} />
      ))}
      {key(t("key.return"), "\r")}
    </div>
  );
}

/** A session's terminal or shell, by its name for the client. */
export function LiveTerminal({ name }: { name: string }) {
  const element = useRef<HTMLDivElement>(null);
  const touchedAt = useRef(0);
  const [terminal, setTerminal] = useState<Terminal>();
  const [isOpen, setOpen] = useState(false);
  const [failure, setFailure] = useState("");
  const [tries, setTries] = useState(0);
  const [control, setControl] = useState(false);
  const holdsControl = useRef(false);
  holdsControl.current = control;

  const connect = async (frame: HTMLElement, leaving: AbortSignal) => {
    const { terminal: shown, fit } = await openScreen(frame, leaving);
    fit();
    setTerminal(shown);
    const size = () => ({ columns: shown.cols, rows: shown.rows });
    const show = (output: Uint8Array) => {
      setOpen(true);
      if (output.length === 0) remote.resize(size()); // it has opened, and the size may have changed meanwhile
      shown.write(output);
    };
    const remote = openTerminal(name, size(), show, leaving);
    shown.onResize(() => remote.resize(size()));
    shown.onData((keys) => {
      remote.type(holdsControl.current ? withControl(keys) : keys);
      if (!keys.startsWith("\x1b")) setControl(false); // the emulator also reports its focus, which is no key
    });
    const observer = new ResizeObserver(fit);
    observer.observe(frame);
    await remote.closed.finally(() => observer.disconnect());
  };
  useEffect(() => {
    const leaving = new AbortController();
    setFailure("");
    setOpen(false);
    const explain = (error: unknown) => leaving.signal.aborted || setFailure(textOf(error));
    if (element.current) connect(element.current, leaving.signal).catch(explain);
    return () => leaving.abort();
  }, [tries]);

  const swipe = (event: TouchEvent) => {
    const y = event.touches[0]?.clientY ?? 0;
    if (!terminal || terminal.modes.mouseTrackingMode === "none" || Math.abs(y - touchedAt.current) < wheelStep) return;
    terminal.input(`\x1b[<${y > touchedAt.current ? 64 : 65};2;2M`, false);
    touchedAt.current = y;
  };
  return (
    <>
      <div
        class="fill screen"
        aria-busy={(!isOpen && !failure) || undefined}
        onTouchStart={(event) => (touchedAt.current = event.touches[0]?.clientY ?? 0)}
        onTouchMove={swipe}
        onClick={() => terminal?.focus()}
      >
        <div ref={element} />
      </div>
      {failure ? (
        <div class="foot">
          <Warning>{failure}</Warning>
          <Button onTap={() => setTries(tries + 1)}>{t("terminal.again")}</Button>
        </div>
      ) : (
        <Keys terminal={terminal} control={control} setControl={setControl} />
      )}
    </>
  );
}
