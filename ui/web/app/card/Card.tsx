// A card belongs to one request for its whole life, so its buttons can answer no other.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { send } from "../link/client";
import type { Asking } from "../link/types";
import { Area } from "../parts/Fields";
import { Icon } from "../parts/Icon";
import { SessionContext } from "../parts/Listing";
import { Awaited } from "../parts/Page";
import { answering, changeReply, replyTo } from "../state/replies";
import { join, t } from "../state/texts";
import { useView } from "../state/view";
import { Approval } from "./Approval";
import { Question } from "./Question";

/** Each extension crosses the link, so not every key sends one. */
const extendEveryMs = 1000;

let extendedAt = -Infinity;

/** Keeps a request from running out while the user is busy with it. */
export function extend(asking: Asking) {
  if (!asking.Deadline || performance.now() - extendedAt < extendEveryMs) return;
  extendedAt = performance.now();
  send("extend", { request: asking.ID }).catch(() => {}); // if the request is over, its card is about to go
}

/** The field for a reason or an answer. */
export function ReplyField({ asking, label, focused }: { asking: Asking; label: string; focused?: boolean }) {
  const type = (text: string) => {
    changeReply(asking, { text });
    extend(asking);
  };
  return (
    <Area
      label={label}
      value={replyTo(asking).text}
      onText={type}
      focused={focused}
      readOnly={!!answering.value[asking.ID]}
    />
  );
}

/** The part of a card that scrolls, which says so while there is more below. */
export function Scrolling({ hint, children }: { hint: string; children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  const [scrolls, setScrolls] = useState(false);
  const [hasMore, setHasMore] = useState(false);
  const look = () => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = element.current ?? {};
    setScrolls(scrollHeight > clientHeight + 1);
    setHasMore(scrollHeight > scrollTop + clientHeight + 2);
  };
  useEffect(() => {
    const observer = new ResizeObserver(look);
    for (const part of [element.current, element.current?.firstElementChild]) if (part) observer.observe(part);
    return () => observer.disconnect();
  }, []);
  // The hint keeps its room at the end, so that nothing moves.
  return (
    <>
      <div ref={element} class="scroll card-text" tabIndex={0} onScroll={look}>
        <div>{children}</div>
      </div>
      {scrolls && <small class={`amber ${hasMore ? "" : "blank"}`}>{hint}</small>}
    </>
  );
}

function Countdown({ deadline }: { deadline: number }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(Math.ceil((deadline - now) / 1000), 0);
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return <small class="countdown">{t("card.countdown", { Time: time })}</small>;
}

export function Card({
  asking,
  above,
  aside,
}: {
  asking: Asking;
  above?: ComponentChildren;
  aside?: ComponentChildren;
}) {
  // Nothing can be allowed before the whole request has come.
  const view = useView("card", { Request: asking.ID });
  const card = view.value;
  return (
    <section class={`card ${card?.Kind ?? ""}`} aria-label={card?.Wish ?? t("card.loading")} data-answers>
      {above}
      {card ? (
        <SessionContext value={asking.Session}>
          <div class="wish">
            <Icon shape="diamond" tone="amber" />
            <span class="grow">
              <span class="strong amber">{card.Wish}</span>{" "}
              {asking.Deadline > 0 && <Countdown deadline={asking.Deadline} />}
              {(card.Origin || card.Reason) && <small class="clamp">{join(card.Origin, card.Reason)}</small>}
            </span>
            {aside}
          </div>
          {card.Kind === "question" ? (
            <Question asking={asking} card={card} />
          ) : (
            <Approval asking={asking} card={card} />
          )}
        </SessionContext>
      ) : (
        <Awaited view={view} />
      )}
    </section>
  );
}
