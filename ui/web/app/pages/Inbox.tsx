import { InboxCard, shownRequest } from "../card/InboxCard";
import { wide } from "../device/viewport";
import { sendCalls } from "../link/client";
import type { Home, Row } from "../link/types";
import { Button } from "../parts/Button";
import { Bar, Empty, Loading, Warning } from "../parts/Page";
import { SessionList } from "../parts/SessionList";
import { carryOut, openSessionMenu } from "../session/menu";
import { openSession } from "../session/place";
import { home, inbox } from "../state/home";
import { go, placeOf, replace, route } from "../state/route";
import { t } from "../state/texts";

export const LaunchButton = () => <Button icon="plus" label={t("launch.title")} onTap={() => void go("launch")} />;

export const MenuButton = ({ row }: { row: Row }) => (
  <Button
    look="quiet"
    icon="dots"
    label={t("web.moreFor", { Title: row.Title })}
    onTap={() => openSessionMenu(row.Session)}
  />
);

function open(row: Row) {
  const isPicked = row.Request === shownRequest.peek()?.ID && route.peek().page === "inbox";
  if (row.Request && !isPicked) void replace(placeOf({ inbox: row.Request }));
  else openSession(row.Session);
}

function trail(row: Row) {
  const { Dismiss: item } = row;
  if (!item) return <MenuButton row={row} />;
  return <Button key="dismiss" look="quiet" icon="tick" label={item.Label} onTap={() => carryOut(item, row.Session)} />;
}

/** What the workstations report besides their sessions. */
function Troubles({ now }: { now: Home }) {
  const { Lost: lost } = now;
  return (
    <div class="troubles">
      {now.Problems.map((problem) => (
        <Warning key={problem} tone="coral">
          {problem}
        </Warning>
      ))}
      {lost && (
        <div class="panel">
          <Warning>{lost.Text}</Warning>
          <div class="buttons">
            <Button onTap={() => sendCalls(...lost.Forget)}>{t("lost.forget")}</Button>
            <Button look="primary" onTap={() => sendCalls(...lost.Resume)}>
              {t("lost.resume")}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}

export function Calm({ now }: { now: Home }) {
  return (
    <Empty pose={now.Calm.Known ? "asleep" : "worried"} title={now.Calm.Title} hint={now.Calm.Hint}>
      {now.Calm.Removed && (
        <Button look="primary" onTap={() => void go("pair")}>
          {t("phone.pairAgain")}
        </Button>
      )}
    </Empty>
  );
}

/** Says why the rows may not be all, or may be out of date. */
function Doubt({ now, from }: { now: Home | undefined; from: number }) {
  const time = new Date(from).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
  if (from) return <p class="remark">{t("phone.asOf", { Time: time })}</p>;
  const isLost = now?.Machines.some((machine) => machine.State === "down");
  return isLost ? <p class="remark">{now?.Calm.Hint}</p> : null;
}

export function Inbox() {
  const now = home.value;
  const { groups, from } = inbox.value;
  const chosen = route.value.page === "inbox" ? shownRequest.value?.ID : undefined;
  const isConnecting = !now || (!now.Heard && now.Machines.some((machine) => machine.State === "connecting"));
  const empty = isConnecting ? <Loading /> : <Calm now={now} />;
  return (
    <>
      <Bar title={t("phone.inbox")} isTab>
        <LaunchButton />
      </Bar>
      <div class={`fill yields ${from ? "old" : ""}`}>
        {groups.length > 0 ? (
          <SessionList
            name="inbox"
            label={t("phone.inbox")}
            groups={groups}
            open={open}
            trail={trail}
            chosen={chosen}
            above={
              <>
                {now && <Troubles now={now} />}
                <Doubt now={now} from={from} />
              </>
            }
          />
        ) : (
          <div class="scroll fill">
            {now && <Troubles now={now} />}
            {empty}
          </div>
        )}
      </div>
      {!wide.value && <InboxCard />}
    </>
  );
}
