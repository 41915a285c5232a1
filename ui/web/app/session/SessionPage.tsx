import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Card } from "../card/Card";
import { wide } from "../device/viewport";
import { sendCalls } from "../link/client";
import type { Asking, Session } from "../link/types";
import { Button } from "../parts/Button";
import { Segments } from "../parts/Fields";
import { Icon, Mark, toneOf } from "../parts/Icon";
import { SessionContext } from "../parts/Listing";
import { Awaited, BackButton, Bar } from "../parts/Page";
import { home } from "../state/home";
import { draftOf } from "../state/messages";
import { go, placeOf, route } from "../state/route";
import { remembered } from "../state/stored";
import { join, t } from "../state/texts";
import { useView } from "../state/view";
import { Branch } from "./Branch";
import { Changes } from "./Changes";
import { Composer } from "./Composer";
import { openSessionMenu, perform } from "./menu";
import { wayOf } from "./place";
import { Replay } from "./Replay";
import { LiveTerminal } from "./Terminal";
import { Timeline } from "./Timeline";

function Header({ page }: { page: Session }) {
  const { Button: main } = page;
  const others = home.value?.Requests.filter((asking) => asking.Session !== page.ID && !asking.Snoozed) ?? [];
  const [next] = others;
  return (
    <>
      <div class="bar">
        <span data-instant>
          <BackButton />
        </span>
        <span class="stack grow">
          <h1 class="one">{page.Title}</h1>
          <small class="one">{join(page.Chip, page.Place, page.Usage)}</small>
        </span>
        {next && !wide.value && (
          <Button look="quiet amber" label={t("web.elsewhere")} onTap={() => void go(placeOf({ inbox: next.ID }))}>
            <Icon shape="diamond" />
            {others.length}
          </Button>
        )}
        <span data-instant>
          <Button look="quiet" icon="dots" label={t("phone.more")} onTap={() => openSessionMenu(page.ID)} />
        </span>
      </div>
      <div class="standing">
        <Mark state={page.State} />
        <small class={`clamp grow ${page.Worrying ? "amber" : toneOf(page.State)}`}>{page.Status}</small>
        {main && (
          <Button key={main.Verb} look={`pill ${page.Urgent ? "chosen" : ""}`} onTap={() => perform(main, page)}>
            {main.Label}
          </Button>
        )}
      </div>
    </>
  );
}

/** The session's request or else its field. A card can be lowered, to read the conversation or write a message. */
function Foot({ page, asking, compact }: { page: Session; asking: Asking | undefined; compact: boolean }) {
  const lowered = remembered(`lowered/${page.ID}`, "");
  // A request must not take the field away in the middle of a word.
  const isTyping = () => Boolean(document.activeElement?.closest(".composer") && draftOf(page.ID).peek());
  const interrupts = useMemo(isTyping, [asking?.ID]);
  const [raised, setRaised] = useState("");
  const isLowered = lowered.value === asking?.ID || (interrupts && raised !== asking?.ID);
  if (asking && !compact && !isLowered) {
    const lower = (
      <Button look="quiet" icon="down" label={t("card.lowerPlan")} onTap={() => (lowered.value = asking.ID)} />
    );
    return <Card key={asking.ID} asking={asking} aside={lower} />;
  }
  const raise = () => {
    lowered.value = "";
    setRaised(asking?.ID ?? "");
    wayOf(page.ID).value = "timeline";
  };
  const toTerminal = () => (wayOf(page.ID).value = "terminal");
  return (
    <>
      {asking && (
        <Button look="tile banner amber" onTap={raise}>
          <Icon shape="diamond" />
          <span class="grow">{t("composer.toReason")}</span>
          <Icon shape="up" />
        </Button>
      )}
      {page.NeedsTerminal && !compact && (
        <Button look="tile banner amber" onTap={toTerminal}>
          <Icon shape="diamond" />
          <span class="grow">{t("card.terminal")}</span>
          <Icon shape="right" />
        </Button>
      )}
      {!compact && <Composer page={page} />}
    </>
  );
}

function Way({ page, way }: { page: Session; way: string }) {
  const { options } = route.value;
  switch (way) {
    case "changes":
      return <Changes page={page} />;
    case "branch":
      return <Branch page={page} />;
    case "terminal":
      return <LiveTerminal key="terminal" name={page.ID} />;
    case "shell":
      return <LiveTerminal key="shell" name={`${page.ID}/shell`} />;
    case "replay":
      return <Replay session={page.ID} />;
  }
  const found = Number(options.get("at"));
  return <Timeline key={found} page={page} found={found} words={options.get("words") ?? ""} />;
}

/** Gives the session's most urgent request, and keeps to that one while it is open. */
function useRequest(session: string) {
  const shown = useRef("");
  const all = home.value?.Requests.filter((request) => request.Session === session) ?? [];
  const asking = all.find((request) => request.ID === shown.current) ?? all[0];
  shown.current = asking?.ID ?? shown.current;
  return asking;
}

export function SessionPage({ id }: { id: string }) {
  const asking = useRequest(id);
  const view = useView("session", { Session: id }, { version: home.value, recall: true });
  const page = view.value?.Known ? view.value : undefined;
  const chosen = wayOf(id);
  const way = page?.Ways.some((offered) => offered.Value === chosen.value)
    ? chosen.value
    : (page?.FirstWay ?? "timeline");
  const markRead = way === "timeline" ? page?.MarkRead : undefined;
  // If this fails, the result simply stays unread.
  useEffect(
    () => void (markRead && !document.hidden && sendCalls(markRead).catch(() => {})),
    [markRead?.Body, page?.Version],
  );
  if (!page) {
    return (
      <>
        <Bar title={t("phone.sessions")} />
        <Awaited view={view} />
      </>
    );
  }
  return (
    <SessionContext value={id}>
      <div class="session-top">
        <Header page={page} />
        <Segments
          look="underlined"
          label={page.Title}
          choices={page.Ways}
          value={way}
          onChoose={(value) => (chosen.value = value)}
        />
      </div>
      <div class="fill yields">
        <Way page={page} way={way} />
      </div>
      <Foot page={page} asking={way === "terminal" ? undefined : asking} compact={way !== "timeline"} />
    </SessionContext>
  );
}
