// What ui/web/view gives. A list that Go leaves empty may be null.

interface Home {
  Machines: { Name: string; Address: string; Words: string; Error: string; State: string }[];
  Inbox: Item[];
  Sessions: Session[];
  Limits: string[];
  History: number;
  Parcels: number;
}

interface Item {
  ID: string;
  Session: string;
  Title: string;
  Text: string;
  Age: string;
  Kind: "request" | "terminal" | "failed" | "done" | "note";
  Warning: boolean;
  Deadline?: string;
}

type Session = Record<
  "ID" | "Machine" | "Agent" | "Chip" | "Title" | "Project" | "Place" | "Status" | "Age" | "Lines" | "State" | "About" | "Usage" | "Evidence" | "Link" | "Streaming" | "Tie" | "TieWords" | "Version",
  string
> &
  Record<"Live" | "Busy" | "Launched" | "Muted" | "Findings", boolean>;

interface Line {
  Parts: string[];
  Number?: number;
  Kind: number;
}

interface Always {
  Rules: object[] | null;
  Words: string[] | null;
}

interface Question {
  Text: string;
  Options: { Value: string; Label: string; Description: string }[] | null;
  Several: boolean;
  FreeText: boolean;
}

interface Card {
  Wish: string;
  Reason: string;
  Yes: string;
  No: string;
  Kind: "approval" | "question" | "plan";
  Lines: Line[];
  Risks: string[] | null;
  Notes: string[] | null;
  Questions: Question[] | null;
  Returns: boolean;
  Allow: Always;
  Deny: Always;
}

interface Entry {
  Seq: number;
  Kind: string;
  Text: string;
  When: string;
  Parts: { Lines: Line[] | null; Body: number }[];
  Failed: boolean;
}

interface Offer {
  name: string;
  modes?: string[];
  model?: boolean;
  reviews?: boolean;
  remote?: boolean;
  choices: { model?: string; mode?: string; no_remote?: boolean; arguments?: string };
  Label: string;
  NoRemote: string;
  ModeWords: string[];
}

interface Answers {
  "whole-request": Card;
  "find-session": Session;
  launched: Session;
  history: Session[];
  timeline: { Entries: Entry[]; More: boolean };
  "entry-body": Line[];
  "change-set": {
    Files: { ID: string; Name: string; Kind: string; Lines: string; Caution: string; Doubted: boolean; Heading: string }[];
    Warnings: string[] | null;
    Notes: string[] | null;
  };
  "file-diff": Line[];
  search: { Session: string; Where: string; Text: string }[];
  parcels: { ID: string; Session: string; Text: string; State: string; Queued: boolean }[];
  abilities: Record<"Send" | "Wake" | "Stop" | "Resume" | "Command", string>;
  launchable: { Agents: Offer[]; Projects: string[] | null; Machines: string[] | null; Machine: string; Home: string };
  brief: string;
}

type Run = { text: string; cells: number; ink?: string; ground?: string } & Partial<Record<"bold" | "faint" | "italic" | "underline" | "reverse", boolean>>;

interface Picture {
  height: number;
  rows?: Record<string, Run[]>;
  cursor_keys?: boolean;
  paste?: boolean;
  mouse?: boolean;
}

/** A part of the screen, which is told of each snapshot until it is closed. */
interface Part {
  element: HTMLElement;
  update?(home: Home): void;
  close?(): void;
}

/** The functions of ui/web/bridge. Each promise is of JSON. */
interface Bridge {
  text(key: string, values: string): string;
  problem(): Promise<string>;
  watch(draw: ((home: string) => void) | null): Promise<string>;
  send(name: string, body: string): Promise<string>;
  ask(name: string, body: string): Promise<string>;
  file(name: string, data: Uint8Array): Promise<string>;
  open(session: string, columns: number, rows: number, draw: (picture: string | null) => void): Promise<string>;
  terminal(id: string, ...keysOrSize: [] | [string] | [number, number]): Promise<string>;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare var skerryTexts: object;
declare var skerryStarted: (bridge: Bridge) => void;
declare var trustedTypes: { createPolicy(name: string, rules: { createScriptURL(url: string): string }): { createScriptURL(url: string): string } } | undefined;
declare module "*/wasm_exec.js";
