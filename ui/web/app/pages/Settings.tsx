import { alertsPossible, replaceAlerts, subscribed, turnAlertsOff, turnAlertsOn } from "../device/alerts";
import { send } from "../link/client";
import type { Machine } from "../link/types";
import { Button } from "../parts/Button";
import { Mark } from "../parts/Icon";
import { Bar, Warning } from "../parts/Page";
import { Sheet } from "../parts/Sheet";
import { allConnected, home, machines } from "../state/home";
import { run } from "../state/notices";
import { go, openSheet, sheetCloser } from "../state/route";
import { join, t } from "../state/texts";

function confirmLeaving(machine: Machine) {
  const leave = async () => {
    const othersRemain = machines.peek().length > 1;
    const close = sheetCloser();
    await send("leave", { machine: machine.Name });
    close();
    if (machine.State !== "up" || !othersRemain) await replaceAlerts(othersRemain);
  };
  void openSheet(
    <Sheet
      title={machine.Label}
      foot={
        <Button look="danger" onTap={leave}>
          {t("devices.leave")}
        </Button>
      }
    >
      <p>{t("phone.leaveHelp")}</p>
    </Sheet>,
  );
}

function MachineRow({ machine }: { machine: Machine }) {
  return (
    <div class="setting tall">
      <Mark state={machine.State} />
      <span class="stack grow">
        <span class="one strong">{machine.Label}</span>
        <small>{join(machine.Words, machine.Address)}</small>
        {machine.Error && <small>{machine.Error}</small>}
      </span>
      <Button look="quiet" onTap={() => confirmLeaving(machine)}>
        {t("phone.leave")}
      </Button>
    </div>
  );
}

/** Says that alerts are on only if the workstations say so too. */
function Alerts() {
  if (!alertsPossible) return <p class="dim">{t(isSecureContext ? "web.noPush" : "web.needsHTTPS")}</p>;
  const without = machines.value.filter((machine) => machine.Alerts === "off");
  if (!subscribed.value || without.length > 0) {
    return (
      <>
        {subscribed.value &&
          without.map((machine) => <Warning key={machine.Name}>{join(machine.Label, machine.AlertWords)}</Warning>)}
        <p class="dim">{t("web.alertsHelp")}</p>
        <Button key="on" look="primary" onTap={turnAlertsOn}>
          {t("web.turnOn")}
        </Button>
      </>
    );
  }
  const confirmed = machines.value.filter((machine) => machine.Alerts === "on");
  return (
    <>
      {confirmed.map((machine) => (
        <p key={machine.Name} class="row">
          <Mark state="done" />
          {join(machine.Label, machine.AlertWords)}
        </p>
      ))}
      {!allConnected.value && <small>{t("web.unreached")}</small>}
      <div class="buttons">
        <Button onTap={turnAlertsOff}>{t("devices.turnOff")}</Button>
        <Button onTap={() => run(t("web.testAlert"), () => send("test-alert", {}))}>{t("web.testAlert")}</Button>
      </div>
    </>
  );
}

export function Settings() {
  return (
    <>
      <Bar title={t("phone.settings")} isTab />
      <div class="scroll form">
        <h2 class="caption">{t("phone.workstations")}</h2>
        <div class="group">
          {machines.value.map((machine) => (
            <MachineRow key={machine.Name} machine={machine} />
          ))}
          <Button look="tile" icon="plus" onTap={() => void go("pair")}>
            {t("phone.pairAnother")}
          </Button>
        </div>
        <h2 class="caption">{t("web.alerts")}</h2>
        <div class="panel">
          <Alerts />
        </div>
        {home.value && <small>{t("phone.about", { Version: home.value.Version })}</small>}
      </div>
    </>
  );
}
