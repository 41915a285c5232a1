// Lines of code, commands and diffs.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { ask } from "../link/client";
import type { Line, Listing as Listed, Piece } from "../link/types";

/** The workstation colours no more lines than this at once. */
const mostColoured = 400;
const mostKept = 200;

/** The session whose workstation colours the code on a page. */
export const SessionContext = createContext("");

const coloured = new Map<string, Line[]>();

/** Gives a listing's lines, plain at first and in colour once the workstation has answered. */
function useColours(listing: Listed): Line[] {
  const session = useContext(SessionContext);
  const asked = { ...listing, Session: session, Lines: listing.Lines.slice(0, mostColoured) };
  const key = listing.File || listing.Language ? JSON.stringify(asked) : "";
  const [, setArrived] = useState("");
  useEffect(() => {
    if (!key || coloured.has(key)) return undefined;
    const leaving = new AbortController();
    const keep = (lines: Line[]) => {
      if (coloured.size > mostKept) coloured.delete(coloured.keys().next().value ?? "");
      coloured.set(key, lines);
      setArrived(key);
    };
    ask("colour", asked, leaving.signal).then(keep, () => {}); // plain lines say the same
    return () => leaving.abort();
  }, [key]);
  const first = coloured.get(key);
  return first ? [...first, ...listing.Lines.slice(mostColoured)] : listing.Lines;
}

export const Pieces = ({ pieces }: { pieces: Piece[] }) => (
  <>
    {pieces.map((piece, i) =>
      piece.Classes ? (
        <span key={i} class={piece.Classes}>
          {piece.Text}
        </span>
      ) : (
        piece.Text
      ),
    )}
  </>
);

export function LineRow({ line, numbered }: { line: Line; numbered: boolean }) {
  return (
    <div class={`line ${line.Kind ?? ""}`} data-number={numbered ? line.Number || "" : undefined}>
      <span>{line.Pieces ? <Pieces pieces={line.Pieces} /> : line.Text}</span>
    </div>
  );
}

export function Listing({ listing, look = "" }: { listing: Listed; look?: string }) {
  const lines = useColours(listing);
  const numbered = lines.some((line) => line.Number || line.Kind === "added" || line.Kind === "removed");
  return (
    <div class={`lines ${look}`}>
      {lines.map((line, i) => (
        <LineRow key={i} line={line} numbered={numbered} />
      ))}
    </div>
  );
}
