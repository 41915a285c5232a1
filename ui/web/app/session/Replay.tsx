// Plays a recording of a session's terminal, which is in the asciicast v2 format.
import type { Terminal } from "@xterm/xterm";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../link/client";
import { Button } from "../parts/Button";
import { Select } from "../parts/Fields";
import { Awaited, Empty, Warning } from "../parts/Page";
import { textOf } from "../state/notices";
import { t } from "../state/texts";
import { useView } from "../state/view";
import { openScreen } from "./screen";

/** Longer silences are cut to this. */
const longestPauseMs = 1000;

/** The seconds since the start, "o" for output or "r" for a new size, and the data. */
type Frame = [number, string, string];

async function fetchFrames(session: string, name: string, leaving: AbortSignal): Promise<Frame[]> {
  const decoder = new TextDecoder();
  let text = "";
  for (let offset = 0; ;) {
    const part = await ask("recording-part", { session, name, offset }, leaving);
    if (part.length === 0) break;
    const bytes = Uint8Array.from(atob(part), (letter) => letter.codePointAt(0) ?? 0);
    text += decoder.decode(bytes, { stream: true });
    offset += bytes.length;
  }
  try {
    // What follows the last line break is a line that was cut off, or nothing.
    const [header, ...frames] = text
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    return [[0, "r", `${header.width}x${header.height}`], ...frames];
  } catch (error) {
    throw new Error(t("replay.unreadable"), { cause: error });
  }
}

function play(terminal: Terminal, frames: Frame[]) {
  for (const [, kind, data] of frames) {
    const [columns = 0, rows = 0] = kind === "r" ? data.split("x").map(Number) : [];
    // Writes are queued, so a new size has to take its turn among them.
    if (kind === "r") terminal.write("", () => terminal.resize(columns, rows));
    else if (kind === "o") terminal.write(data);
  }
}

function Player({ session, name }: { session: string; name: string }) {
  const element = useRef<HTMLDivElement>(null);
  const played = useRef(0);
  const [loaded, setLoaded] = useState<{ terminal: Terminal; frames: Frame[] }>();
  const [failure, setFailure] = useState("");
  const [at, setAt] = useState(0);
  const [playing, setPlaying] = useState(false);
  const frames = loaded?.frames ?? [];

  useEffect(() => {
    const leaving = new AbortController();
    const load = async (frame: HTMLElement) => {
      const [{ terminal }, all] = await Promise.all([
        openScreen(frame, leaving.signal),
        fetchFrames(session, name, leaving.signal),
      ]);
      terminal.options.disableStdin = true;
      setLoaded({ terminal, frames: all });
      setAt(all.length);
    };
    if (element.current) load(element.current).catch((error) => setFailure(textOf(error)));
    return () => leaving.abort();
  }, []);
  useEffect(() => {
    if (!loaded) return undefined;
    if (at < played.current) {
      loaded.terminal.write("\x1bc"); // resets it
      played.current = 0;
    }
    play(loaded.terminal, frames.slice(played.current, at));
    played.current = at;
    const next = frames[at];
    if (!next) setPlaying(false);
    if (!playing || !next) return undefined;
    const timer = setTimeout(
      () => setAt(at + 1),
      Math.min(1000 * (next[0] - (frames[at - 1]?.[0] ?? 0)), longestPauseMs),
    );
    return () => clearTimeout(timer);
  }, [loaded, at, playing]);

  const toggle = () => {
    if (at === frames.length) setAt(1);
    setPlaying(!playing);
  };
  return (
    <>
      <div class="fill screen recorded" tabIndex={0} aria-busy={(!loaded && !failure) || undefined}>
        <div ref={element} />
      </div>
      <div class="foot" data-instant>
        {failure && <Warning>{failure}</Warning>}
        <div class="row">
          <Button
            icon={playing ? "pause" : "play"}
            label={t(playing ? "replay.pause" : "replay.play")}
            disabled={!loaded}
            onTap={toggle}
          />
          <input
            class="grow"
            type="range"
            aria-label={t("way.replay")}
            min={1}
            max={frames.length}
            value={at}
            onChange={(event) => setAt(Number(event.currentTarget.value))}
          />
        </div>
      </div>
    </>
  );
}

export function Replay({ session }: { session: string }) {
  const view = useView("recordings", { Session: session });
  const [chosen, setChosen] = useState("");
  const recordings = view.value;
  if (!recordings) return <Awaited view={view} />;
  const name = chosen || recordings.at(-1)?.Value;
  if (!name) return <Empty hint={t("replay.none")} />;
  return (
    <>
      {recordings.length > 1 && (
        <Select label={t("way.replay")} choices={recordings} value={name} onChoose={setChosen} />
      )}
      <Player key={name} session={session} name={name} />
    </>
  );
}
