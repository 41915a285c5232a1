// The diffs of a set of changes, which are fetched and coloured as they come into sight.
import { signal } from "@preact/signals";
import { ask } from "../link/client";
import type { ChangedFile, Changes, CoreSpan, Line } from "../link/types";
import { textOf } from "../state/notices";

const filesAtOnce = 12;
/** A batch ends once its files have this many lines, so that what is in sight does not wait for what is not. */
const linesAtOnce = 1500;
const colouredAtOnce = 100;

export interface Diff {
  /** The file as it was listed when these lines were asked for. */
  file: ChangedFile;
  lines: Line[];
  opened: CoreSpan[];
  /** The batches of lines that have been asked to be coloured. */
  coloured: Set<number>;
  failed?: boolean;
}

const versionOf = (file: ChangedFile) => file.Version + file.Count;

function openDiffs({ Scope: scope, SinceSeen: sinceSeen }: Changes) {
  const byFile = signal<Record<string, Diff>>({});
  /** Goes up when lines have got their colours. */
  const painted = signal(0);
  let fetching = false;

  const isFresh = (file: ChangedFile) => {
    const known = byFile.peek()[file.ID];
    return known !== undefined && versionOf(known.file) === versionOf(file);
  };
  const fetchLines = async (files: ChangedFile[], opened: CoreSpan[]) => {
    const answers = await ask("diffs", {
      Scope: scope,
      SinceSeen: sinceSeen,
      Files: files.map((file) => file.ID),
      Opened: opened,
    });
    const fetched = answers.map((lines, i) => ({
      file: files[i] as ChangedFile,
      lines,
      opened,
      coloured: new Set<number>(),
    }));
    byFile.value = { ...byFile.peek(), ...Object.fromEntries(fetched.map((diff) => [diff.file.ID, diff])) };
  };
  const fetchOne = (file: ChangedFile) =>
    fetchLines([file], []).catch((error) => {
      const lines = [{ Text: textOf(error), Kind: "aside" }];
      byFile.value = { ...byFile.peek(), [file.ID]: { file, lines, opened: [], coloured: new Set(), failed: true } };
    });

  return {
    key: JSON.stringify([scope, sinceSeen]),
    byFile,
    painted,
    /** Fetches the first of these files that lack their diffs. Call it again when byFile changes. */
    async load(wanted: ChangedFile[]) {
      const [first, ...rest] = wanted.filter((file) => !isFresh(file)).slice(0, filesAtOnce);
      if (!first || fetching) return;
      let lines = first.Size;
      const batch = [first, ...rest.filter((file) => (lines += file.Size) <= linesAtOnce)];
      fetching = true;
      await fetchLines(batch, []).catch(() => fetchOne(first)); // one file's failure must not hide the others
      fetching = false;
      byFile.value = { ...byFile.peek() }; // so that what has come into sight meanwhile is asked for
    },
    /** Shows more of the lines between a file's hunks. */
    open: (diff: Diff, lines: CoreSpan[]) => fetchLines([diff.file], [...diff.opened, ...lines]),
    forgetFailures() {
      const all = Object.entries(byFile.peek());
      if (all.some(([, diff]) => diff.failed))
        byFile.value = Object.fromEntries(all.filter(([, diff]) => !diff.failed));
    },
    /** Colours the batch that a line is in. If that fails, its lines stay plain. */
    async colour(diff: Diff, line: number) {
      const from = line - (line % colouredAtOnce);
      if (diff.coloured.has(from) || diff.failed) return;
      diff.coloured.add(from);
      const plain = diff.lines.slice(from, from + colouredAtOnce);
      const lines = await ask("colour", { Session: scope.session, File: diff.file.Path, Lines: plain }).catch(
        () => plain,
      );
      diff.lines.splice(from, lines.length, ...lines);
      painted.value++;
    },
  };
}

export type Diffs = ReturnType<typeof openDiffs>;

let latest: Diffs | undefined;

/** Gives the diffs of a scope. Those of the last scope are kept, so that its page is there at once again. */
export function diffsOf(changes: Changes): Diffs {
  if (latest?.key !== JSON.stringify([changes.Scope, changes.SinceSeen])) latest = openDiffs(changes);
  return latest;
}
