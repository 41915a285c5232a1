import type { Machine } from "../link/types";
import { Button } from "../parts/Button";
import { Mark } from "../parts/Icon";
import { openSession } from "../session/place";
import { home, machineLabels, machines, reconnect } from "../state/home";
import { failureOf, forget, outgoing } from "../state/messages";
import { go, route } from "../state/route";
import { join, t } from "../state/texts";

function Banner({ machine }: { machine: Machine }) {
  const removed = machine.State === "refused";
  return (
    <Button
      look={`tile banner ${removed ? "coral" : "amber"}`}
      onTap={() => (removed ? void go("pair") : reconnect(true))}
    >
      <Mark state={machine.State} />
      <span class="stack grow">
        <span class="strong">{join(machine.Label, machine.Words)}</span>
        <small>{removed ? machine.Error : t("phone.old")}</small>
      </span>
    </Button>
  );
}

/** Leads to a message that has failed after the user left its session. */
function Unsent() {
  const message = outgoing.value.find((one) => failureOf(one) && one.session !== route.value.id);
  if (!message) return null;
  return (
    <div key={message.id} class="row banner coral">
      <Button look="tile grow" onTap={() => openSession(message.session)}>
        <span class="stack grow">
          <span class="strong">{t("web.unsent")}</span>
          <small class="one">{message.text}</small>
        </span>
      </Button>
      <Button look="quiet" onTap={() => forget(message)}>
        {t("web.discard")}
      </Button>
    </div>
  );
}

/** Says on every page whether what is shown is live. A routine reconnection changes only words, so nothing moves. */
export function Connection() {
  const isLost = (machine: Machine) => machine.State === "down" || machine.State === "refused";
  const others = machines.value.filter((machine) => !isLost(machine));
  const starting = machineLabels.value.map((label) => join(label, t("linkState.connecting")));
  const words = home.value ? others.map((machine) => join(machine.Label, machine.Words)) : starting;
  const isUp = home.value && others.every((machine) => machine.State === "up");
  return (
    <header aria-live="polite">
      {words.length > 0 && (
        <p class="connection">
          <Mark state={isUp ? "up" : "connecting"} />
          <small class="one">{join(...words)}</small>
        </p>
      )}
      {machines.value.filter(isLost).map((machine) => (
        <Banner key={machine.Name + machine.State} machine={machine} />
      ))}
      <Unsent />
    </header>
  );
}
