// Files that the user has chosen and not sent. They are kept in the browser's database, like any other draft.
import { type Signal, signal } from "@preact/signals";
import { del, get, set } from "idb-keyval";
import { fail } from "./notices";
import { t } from "./texts";

const mostMegabytes = 32;

export interface Attachments {
  files: Signal<File[]>;
  /** Settles once the files from before a reload are there. */
  loaded: Promise<void>;
  add(more: File[]): void;
  replace(files: File[]): void;
}

const known = new Map<string, Attachments>();

const failToSave = (error: unknown) => fail(t("composer.unsaved", { Cause: String(error) }));

function fits(file: File): boolean {
  if (file.size <= mostMegabytes << 20) return true;
  fail(t("fleet.notUploaded", { File: file.name, Limit: mostMegabytes }));
  return false;
}

function open(item: string): Attachments {
  const files = signal<File[]>([]);
  let replaced = false;
  const replace = (newer: File[]) => {
    replaced = true;
    files.value = newer;
    (newer.length > 0 ? set(item, newer) : del(item)).catch(failToSave);
  };
  const load = async () => {
    const earlier = await get<File[]>(item);
    if (earlier && !replaced) files.value = earlier;
  };
  return {
    files,
    loaded: load().catch(failToSave),
    replace,
    add: (more) => replace([...files.peek(), ...more.filter(fits)]),
  };
}

export function attachmentsOf(key: string): Attachments {
  const attachments = known.get(key) ?? open(`files/${key}`);
  known.set(key, attachments);
  return attachments;
}
