// The card of a call or a plan.
import { send } from "../link/client";
import type { Asking, Card } from "../link/types";
import { Button } from "../parts/Button";
import { Listing } from "../parts/Listing";
import { Markdown } from "../parts/Markdown";
import { Warning } from "../parts/Page";
import { answer, answering, replyTo } from "../state/replies";
import { t } from "../state/texts";
import { ReplyField, Scrolling } from "./Card";
import { confirmWithoutWords, offerAllows, offerDenials } from "./more";

interface Props {
  asking: Asking;
  card: Card;
}

function Plan({ card }: { card: Card }) {
  return (
    <>
      <Markdown nodes={card.Plan} />
      {card.Undrawn.length > 0 && <small>{t("card.undrawn")}</small>}
      {card.Undrawn.length > 0 && <Listing listing={{ Lines: card.Undrawn }} />}
    </>
  );
}

export function Approval({ asking, card }: Props) {
  const request = asking.ID;
  const reply = replyTo(asking);
  const isPlan = card.Kind === "plan";
  const sending = answering.value[request];
  const locked = sending !== undefined;
  // Whatever has been typed goes with the denial, whichever button sends that.
  const deny = () => void answer(asking, card.No, "deny", () => send("deny", { request, reason: reply.text }));
  const allow = () => void answer(asking, card.Yes, "allow", () => send("allow", { request }));
  // Whoever has typed a reason is about to deny, and may reach for the corner where Send is on other pages.
  const hasReason = reply.text.trim() !== "";
  const allowLook = hasReason ? "" : "primary";
  const denyLook = hasReason ? "primary" : "";
  const tapAllow = hasReason ? () => confirmWithoutWords(asking, card.Yes, allow) : allow;
  const hasMoreAllows = card.CanAllowMore || card.Modes.length > 0;
  const hint = isPlan ? t("card.planScrolls") : t("card.scrolls", { Count: card.Listing.Lines.length });
  return (
    <>
      <Scrolling hint={hint}>{isPlan ? <Plan card={card} /> : <Listing listing={card.Listing} />}</Scrolling>
      {card.Risks.length + card.Notes.length > 0 && (
        <div class="scroll risks" tabIndex={0}>
          {card.Risks.map((risk) => (
            <Warning key={risk} tone="coral">
              {risk}
            </Warning>
          ))}
          {card.Notes.map((note) => (
            <small key={note}>{note}</small>
          ))}
        </div>
      )}
      {card.Folder && <small class="one folder">{card.Folder}</small>}
      {(isPlan || reply.writing || reply.text) && (
        <ReplyField asking={asking} label={card.DenyHint} focused={reply.writing && !reply.text} />
      )}
      <div class="verdicts">
        <div class="split">
          <Button look={denyLook} disabled={locked && sending !== card.No} busy={sending === card.No} onTap={deny}>
            {card.No}
          </Button>
          <Button
            look={denyLook}
            icon="up"
            label={t("card.denyMore")}
            disabled={locked}
            onTap={() => offerDenials(asking, card)}
          />
        </div>
        <div class="split">
          <Button
            look={allowLook}
            disabled={locked && sending !== card.Yes}
            busy={sending === card.Yes}
            onTap={tapAllow}
          >
            {card.Yes}
          </Button>
          {hasMoreAllows && (
            <Button
              look={allowLook}
              icon="up"
              label={t("card.allowMore")}
              disabled={locked}
              onTap={() => offerAllows(asking, card)}
            />
          )}
        </div>
      </div>
    </>
  );
}
