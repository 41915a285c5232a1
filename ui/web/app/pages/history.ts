// The sessions that have ended, a page at a time.
import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { ask } from "../link/client";
import type { Group, List, PresentPastFilter } from "../link/types";
import { home, links } from "../state/home";
import { textOf } from "../state/notices";
import { remembered } from "../state/stored";
import { coalesced } from "../state/view";

const pageSize = 30;

const countOf = (list: List | undefined) => list?.Groups.reduce((count, group) => count + group.Rows.length, 0) ?? 0;

/** Adds an older page. A session that has ended meanwhile shifts the pages, so a row may be on both. */
function appended(list: List, older: List): List {
  const listed = new Set(list.Groups.flatMap((group) => group.Rows.map((row) => row.Session)));
  const groups = new Map<string, Group>(list.Groups.map((group) => [group.Key, group]));
  for (const group of older.Groups) {
    const rows = group.Rows.filter((row) => !listed.has(row.Session));
    groups.set(group.Key, { ...group, Rows: [...(groups.get(group.Key)?.Rows ?? []), ...rows] });
  }
  return { ...older, Groups: [...groups.values()] };
}

function openHistory(filter: PresentPastFilter | null) {
  const list = signal<List | undefined>();
  const failure = signal("");
  // After a reload there are as many rows as before, so that the place is among them.
  const wanted = remembered(`history/${JSON.stringify(filter)}`, pageSize);
  let loadedVersion: string | undefined;
  const load = coalesced(async () => {
    const version = home.peek()?.Past;
    const known = version === loadedVersion ? list.peek() : undefined;
    const skip = countOf(known);
    if (known && (skip >= wanted.peek() || !known.More)) return;
    try {
      const page = await ask("history", { ...(filter && { Filter: filter }), Skip: skip, Limit: wanted.peek() - skip });
      list.value = known ? appended(known, page) : page;
      loadedVersion = version;
      failure.value = "";
    } catch (error) {
      failure.value = textOf(error);
    }
  });
  const more = () => {
    wanted.value = Math.max(wanted.peek(), countOf(list.peek()) + 2 * pageSize);
    return load();
  };
  return { key: JSON.stringify(filter), list, failure, load, more };
}

let latest: ReturnType<typeof openHistory> | undefined;

export function useHistory(filter: PresentPastFilter | null) {
  const key = JSON.stringify(filter);
  const history = useMemo(() => (latest?.key === key ? latest : openHistory(filter)), [key]);
  latest = history;
  useEffect(() => void history.load(), [history, home.value?.Past, links.value]);
  return { value: history.list.value, failure: history.failure.value, reload: history.load, more: history.more };
}
