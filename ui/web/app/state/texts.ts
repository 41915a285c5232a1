import { type Catalogue, lookUp } from "../link/messages";

let catalogue: Catalogue = { language: "en", texts: {} };

async function fetchTexts(language: string): Promise<Catalogue["texts"] | undefined> {
  const response = await fetch(`texts/${language}.json`).catch(() => undefined);
  return response?.ok ? response.json() : undefined;
}

/** Takes the catalogue of the first of the browser's languages that has one. */
export async function loadTexts(): Promise<Catalogue> {
  const languages = navigator.languages.map((locale) => locale.split("-")[0] ?? "");
  for (const language of new Set([...languages, "en"])) {
    const texts = await fetchTexts(language);
    if (!texts) continue;
    catalogue = { language, texts };
    document.documentElement.lang = language;
    break;
  }
  return catalogue;
}

/** Gives a text with its placeholders filled in. A value named Count chooses the plural form. */
export function t(key: string, values: Record<string, string | number> = {}): string {
  const text = lookUp(catalogue, key, String(values.Count)) || key;
  return text.replaceAll(/\{\{\.(\w+)\}\}/g, (_, name: string) => String(values[name] ?? ""));
}

/** Puts the parts that are not empty on one line. */
export const join = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");
