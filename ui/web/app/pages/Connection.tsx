import type { Machine } from "../link/types";
import { Button } from "../parts/Button";
import { Mark } from "../parts/Icon";
import { home, machineLabels, machines, reconnect } from "../state/home";
import { go } from "../state/route";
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
    </header>
  );
}
