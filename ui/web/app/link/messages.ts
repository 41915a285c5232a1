// What the page and the worker say to each other. The Go package bridge serves the requests.

/** A file that a command names by its path. */
export interface SentFile {
  path: string;
  bytes: Uint8Array;
}

export interface Size {
  columns: number;
  rows: number;
}

export type Request =
  | { verb: "ask"; name: string; body: string }
  | { verb: "send"; name: string; body: string; id: string; files: SentFile[] }
  | ({ verb: "open"; name: string } & Size)
  | ({ verb: "resize"; terminal: number } & Size)
  | { verb: "type"; terminal: number; keys: string }
  | { verb: "watch" | "check" | "cancel" };

/** The texts of one language. A text with plural forms has one for each. */
export interface Catalogue {
  language: string;
  texts: Record<string, string | Record<string, string>>;
}

export type ToWorker =
  ({ call: number } & Request) | { catalogue: Catalogue } | { stored: number; item: string | null; failure: string };

export type ToPage =
  | { kind: "report" | "finish"; call: number; value: unknown }
  | { kind: "fail"; call: number; text: string; key: string }
  | { kind: "storage"; serial: number; path: string; text: string | null }
  | { kind: "stopped"; text: string };

/** Gives the text for a key, in the plural form for a count, or "" if there is none. */
export function lookUp({ language, texts }: Catalogue, key: string, count: string): string {
  const text = Object.hasOwn(texts, key) ? texts[key] : "";
  if (typeof text === "object") return text[new Intl.PluralRules(language).select(Number(count))] ?? "";
  return text ?? "";
}
