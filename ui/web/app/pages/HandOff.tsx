import { send } from "../link/client";
import type { CoreLaunchChoices } from "../link/types";
import { Button } from "../parts/Button";
import { Area, Switch } from "../parts/Fields";
import { Awaited, Bar } from "../parts/Page";
import { kept } from "../state/stored";
import { t } from "../state/texts";
import { useView } from "../state/view";
import { Agents, edit, ModeAndModel, StartButton } from "./starting";

const blank = {
  ticket: "",
  agent: "",
  instruction: "",
  /** The brief, if the user has edited it. */
  brief: null as string | null,
  choices: {} as CoreLaunchChoices,
  stop: false,
};

/** Has the user choose an agent to take over or to review, and read and edit what it will be told. */
export function HandOff({ session, review }: { session: string; review: boolean }) {
  const kind = review ? "review" : "handoff";
  const draft = kept(`${kind}/${session}`, blank);
  const view = useView("hand-off", { Session: session, Review: review });
  const form = view.value;
  const { agent, instruction, brief, choices, stop } = draft.value;
  const offer = form?.Agents.find((one) => one.Name === agent) ?? form?.Agents.find((one) => one.Name === form.Agent);
  if (!form || !offer) {
    return (
      <>
        <Bar title={t(`${kind}.button`)} />
        <Awaited view={view} />
      </>
    );
  }
  const text = brief ?? form.Brief;
  const start = (ticket: string) => {
    const action = {
      ticket,
      session,
      review,
      agent: offer.Name,
      text,
      instruction,
      stop: stop && form.CanStop,
      ...choices,
    };
    return send("hand-off", action, { id: ticket });
  };
  return (
    <>
      <Bar title={t(`${kind}.title`, { Title: form.Title })} />
      <div class="scroll form narrow">
        <Agents offers={form.Agents} chosen={offer.Name} choose={(name) => edit(draft, { agent: name, choices: {} })} />
        <Area
          label={t("handoff.instruction")}
          rows={2}
          value={instruction}
          onText={(typed) => edit(draft, { instruction: typed })}
        />
        <div class="group">
          <ModeAndModel
            key={offer.Name}
            offer={offer}
            choices={choices}
            change={(fields) => edit(draft, { choices: { ...choices, ...fields } })}
          />
          {form.CanStop && (
            <Switch on={stop} onChange={(on) => edit(draft, { stop: on })}>
              {t("handoff.stop", { Agent: form.Label })}
            </Switch>
          )}
        </div>
        <small>{t(`${kind}.help`)}</small>
        <Area label={t("web.brief")} rows={8} value={text} onText={(typed) => edit(draft, { brief: typed })} exact />
        {brief !== null && <Button onTap={() => edit(draft, { brief: null })}>{t("web.freshBrief")}</Button>}
      </div>
      <StartButton label={t(`${kind}.start`)} draft={draft} start={start} clear={() => (draft.value = blank)} />
    </>
  );
}
