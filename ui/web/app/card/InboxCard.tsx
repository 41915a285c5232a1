import { computed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { wide } from "../device/viewport";
import type { Asking } from "../link/types";
import { Button } from "../parts/Button";
import { Icon } from "../parts/Icon";
import { SessionContext } from "../parts/Listing";
import { Empty } from "../parts/Page";
import { openSession } from "../session/place";
import { Timeline } from "../session/Timeline";
import { allConnected, home, inbox } from "../state/home";
import { placeOf, replace, route } from "../state/route";
import { remembered } from "../state/stored";
import { join, t } from "../state/texts";
import { useView } from "../state/view";
import { Card } from "./Card";

/** The request that was last on show. It stays while others arrive, however urgent they are. */
const lastShown = remembered("request", "");

const awake = computed(() => home.value?.Requests.filter((asking) => !asking.Snoozed) ?? []);

const wanted = computed(() => (route.value.page === "inbox" ? route.value.id : ""));

/** A tap on an old alert must not put another request under the thumb. */
const isGone = computed(() => wanted.value !== "" && wanted.value !== lastShown.value && !find(wanted.value));

const find = (id: string) => home.value?.Requests.find((asking) => asking.ID === id);

export const shownRequest = computed<Asking | undefined>(() => {
  if (isGone.value) return undefined;
  return find(wanted.value) ?? awake.value.find((asking) => asking.ID === lastShown.value) ?? awake.value[0];
});

function Whose({ asking }: { asking: Asking }) {
  const all = awake.value;
  const at = all.indexOf(asking);
  const next = all[(at + 1) % all.length];
  return (
    <div class="whose">
      <Button look="tile" onTap={() => openSession(asking.Session)}>
        <span class="chip">{asking.Chip}</span>
        <span class="stack grow">
          <span class="one strong">{asking.Title}</span>
          <small class="one">{asking.Place}</small>
        </span>
      </Button>
      {at >= 0 && next && next !== asking && (
        <Button
          look="quiet"
          label={join(t("queue.place", { N: at + 1, Total: all.length }), t("queue.next"))}
          onTap={() => void replace(placeOf({ inbox: next.ID }))}
        >
          <small>{t("queue.place", { N: at + 1, Total: all.length })}</small>
          <Icon shape="right" tone="dim" />
        </Button>
      )}
    </div>
  );
}

/** What led up to the request, for a screen that has the room. */
function Conversation({ session }: { session: string }) {
  const page = useView("session", { Session: session }, { version: home.value, recall: true }).value;
  return (
    <SessionContext value={session}>
      <div class="fill yields">{page?.Known && <Timeline page={page} found={0} words="" />}</div>
    </SessionContext>
  );
}

/** The most urgent request, or the one that was picked, within reach of a thumb. */
export function InboxCard() {
  const asking = shownRequest.value;
  useEffect(() => {
    if (!asking) return;
    // The address stops naming a request once that has been shown and has gone.
    const isAnswered = wanted.peek() !== "" && wanted.peek() === lastShown.peek() && !find(wanted.peek());
    if (isAnswered) void replace("inbox").then(() => (lastShown.value = asking.ID));
    else lastShown.value = asking.ID;
  }, [asking?.ID]);
  // A request that was picked while it slept stays on show, but not one that has just been snoozed.
  const wasAwake = useRef("");
  useEffect(() => {
    if (asking?.Snoozed && asking.ID === wasAwake.current) void replace("inbox");
    wasAwake.current = asking?.Snoozed ? "" : (asking?.ID ?? "");
  }, [asking?.ID, asking?.Snoozed]);
  if (isGone.value && (allConnected.value || home.value?.Machines.some((machine) => machine.State === "down"))) {
    return (
      <div class="card">
        <p class="dim">{t("web.gone")}</p>
        <Button onTap={() => void replace("inbox")}>{t("dialog.close")}</Button>
      </div>
    );
  }
  if (!asking) return wide.value && inbox.value.groups.length > 0 ? <Empty pose="watching" /> : null;
  return (
    <>
      {wide.value && <Conversation key={asking.Session} session={asking.Session} />}
      <Card key={asking.ID} asking={asking} above={<Whose asking={asking} />} />
    </>
  );
}
