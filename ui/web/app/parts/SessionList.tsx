import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Group, Row } from "../link/types";
import { route } from "../state/route";
import { remembered, toggled } from "../state/stored";
import { join } from "../state/texts";
import { Button } from "./Button";
import { Icon, Mark, toneOf } from "./Icon";
import { Pieces } from "./Listing";
import { type InSight, VirtualList } from "./VirtualList";

interface Props {
  name: string;
  label: string;
  groups: Group[];
  open(row: Row): unknown;
  /** Gives the button at the end of a row. */
  trail?: (row: Row) => ComponentChildren;
  /** These scroll with the rows. */
  above?: ComponentChildren;
  below?: ComponentChildren;
  /** The request whose card is on show. */
  chosen?: string | undefined;
  onSight?: (sight: InSight) => void;
}

type Entry = { key: string; group?: Group; row?: Row };

export function SessionRow({
  row,
  current,
  open,
  trail,
}: { row: Row; current: boolean } & Pick<Props, "open" | "trail">) {
  return (
    <div class={`session-row ${current ? "current" : ""}`}>
      <Button look="tile" onTap={() => void open(row)}>
        {row.State && row.State !== "ended" && <Mark state={row.State} />}
        <span class="stack grow">
          <span class="row">
            <span class={`one grow ${row.Unread ? "strong" : ""}`}>{row.Title}</span>
            {row.Pinned && <Icon shape="pin" tone="dim" />}
            <small>{row.Age}</small>
          </span>
          <small class="one">
            {join(row.Chip, row.Place)}
            {row.Detail && <span class={row.Unread ? toneOf(row.State) : ""}> · {row.Detail}</span>}
          </small>
          {row.Excerpt && (
            <small class="clamp">
              <Pieces pieces={row.Excerpt} />
            </small>
          )}
        </span>
      </Button>
      {trail?.(row)}
    </div>
  );
}

export function SessionList({ name, label, groups, open, trail, above, below, chosen, onSight }: Props) {
  // These are the groups that the user has folded, or has opened although they start folded.
  const turned = remembered<string[]>(`turned/${name}`, []);
  const isOpen = (group: Group) => group.Aside === turned.value.includes(group.Key);
  const entries = useMemo(() => {
    const all: Entry[] = [{ key: "above" }];
    const seen = new Set<string>();
    for (const group of groups) {
      all.push({ key: `group/${group.Key}`, group });
      for (const row of isOpen(group) ? group.Rows : []) {
        let key = `${group.Key}/${row.Session}/${row.Seq ?? ""}`;
        if (seen.has(key)) key += all.length;
        seen.add(key);
        all.push({ key, row });
      }
    }
    return [...all, { key: "below" }];
  }, [groups, turned.value]);
  const keys = useMemo(() => entries.map((entry) => entry.key), [entries]);
  const { page, id } = route.value;
  const draw = ({ key, group, row }: Entry) => {
    if (row) {
      const current = page === "session" ? id === row.Session && !row.Seq : !!chosen && chosen === row.Request;
      return <SessionRow row={row} current={current} open={open} trail={trail} />;
    }
    if (!group) return key === "above" ? above : below;
    return (
      <Button
        look="tile group-name"
        expanded={isOpen(group)}
        onTap={() => (turned.value = toggled(turned.value, group.Key))}
      >
        <span class="one">{group.Name}</span>
        <span class="grow count">{group.Rows.length}</span>
        <Icon shape={isOpen(group) ? "down" : "right"} />
      </Button>
    );
  };
  const estimate = (index: number) => {
    const entry = entries[index];
    if (entry?.row) return 60;
    return entry?.group ? 44 : 0;
  };
  return (
    <VirtualList key={name} name={name} label={label} keys={keys} estimate={estimate} onSight={onSight}>
      {(index) => draw(entries[index] ?? { key: "" })}
    </VirtualList>
  );
}
