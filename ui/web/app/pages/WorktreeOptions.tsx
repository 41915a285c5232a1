// The launcher's choices for a new worktree.
import type { Offer } from "../link/types";
import { Field, Select, Switch } from "../parts/Fields";
import { Warning } from "../parts/Page";
import { t } from "../state/texts";
import { useView } from "../state/view";

export const plainWorktree = { Kind: "startFrom.base", Name: "", CopyEnv: false, rivals: [] as string[] };
export type WorktreeChoices = typeof plainWorktree;

interface Props {
  machine: string;
  folder: string;
  /** The agents that could get the same task. */
  others: Offer[];
  chosen: WorktreeChoices;
  change(chosen: WorktreeChoices): void;
}

export function WorktreeOptions({ machine, folder, others, chosen, change }: Props) {
  const view = useView("worktree-form", { Machine: machine, Folder: folder }, { recall: true, restMs: 300 });
  const form = view.value;
  if (!form) return view.failure ? <Warning>{view.failure}</Warning> : null;
  const set = (fields: Partial<WorktreeChoices>) => change({ ...chosen, ...fields });
  const branches = ["", ...form.Branches].map((name) => ({ Value: name, Label: name || "…" }));
  const toggle = (agent: string, on: boolean) =>
    set({ rivals: [...chosen.rivals.filter((name) => name !== agent), ...(on ? [agent] : [])] });
  return (
    <>
      <div class="group">
        <Select
          label={t("startFrom.title")}
          choices={form.Kinds}
          value={chosen.Kind}
          onChoose={(Kind) => set({ Kind, Name: "" })}
        />
        <Field label={form.Hints[chosen.Kind] ?? ""} value={chosen.Name} onText={(Name) => set({ Name })} exact />
        {chosen.Kind !== "startFrom.pull" && (
          <Select
            label={t("startFrom.branches")}
            choices={branches}
            value={form.Branches.includes(chosen.Name) ? chosen.Name : ""}
            onChoose={(Name) => set({ Name })}
          />
        )}
        {form.CopyLabel && (
          <Switch on={chosen.CopyEnv} onChange={(CopyEnv) => set({ CopyEnv })}>
            {form.CopyLabel}
          </Switch>
        )}
        {others.map((offer) => (
          <Switch key={offer.Name} on={chosen.rivals.includes(offer.Name)} onChange={(on) => toggle(offer.Name, on)}>
            {t("startFrom.also", { Agent: offer.Label })}
          </Switch>
        ))}
      </div>
      {form.Note && <small>{form.Note}</small>}
    </>
  );
}
