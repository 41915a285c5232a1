// The further ways to answer a card. A lasting rule is shown in full, and takes a confirmation of its own.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { failedWith, send } from "../link/client";
import type { Asking, Card, Rules } from "../link/types";
import { Button } from "../parts/Button";
import { Switch } from "../parts/Fields";
import { Listing } from "../parts/Listing";
import { type Item, Items, Sheet } from "../parts/Sheet";
import { openSessionMenu } from "../session/menu";
import { home } from "../state/home";
import { answer, changeReply, replyTo } from "../state/replies";
import { closeSheet, openSheet } from "../state/route";
import { t } from "../state/texts";
import { extend } from "./Card";

interface SheetProps {
  asking: Asking;
  title: string;
  foot?: ComponentChildren;
  children: ComponentChildren;
}

/** A sheet about one request, which closes if that is answered elsewhere. */
function RequestSheet({ asking, title, foot, children }: SheetProps) {
  const isOpen = home.value?.Requests.some((other) => other.ID === asking.ID);
  useEffect(() => (isOpen ? extend(asking) : closeSheet()), [isOpen]);
  return (
    <div data-answers>
      <Sheet title={title} foot={foot}>
        {children}
      </Sheet>
    </div>
  );
}

function RuleSheet({
  asking,
  label,
  forms,
  denies,
}: {
  asking: Asking;
  label: string;
  forms: Rules[];
  denies: boolean;
}) {
  const [allProjects, setAllProjects] = useState(false);
  const [anyArguments, setAnyArguments] = useState(false);
  const form = forms.find((one) => one.AllProjects === allProjects && one.AnyArguments === anyArguments);
  if (!form) return null;
  const action = { request: asking.ID, rules: form.Rules, reason: denies ? replyTo(asking).text : "" };
  const save = () => void answer(asking, label, denies ? "deny" : "allow", () => send("always", action));
  return (
    <RequestSheet
      asking={asking}
      title={label}
      foot={
        <Button look="primary" onTap={save}>
          {t("web.saveRule")}
        </Button>
      }
    >
      <p class="dim">{form.Scope}</p>
      <Listing listing={{ Lines: form.Patterns }} />
      <div class="group">
        <Switch on={allProjects} onChange={setAllProjects}>
          {t("card.allProjects")}
        </Switch>
        {forms.some((one) => one.AnyArguments) && (
          <Switch on={anyArguments} onChange={setAnyArguments}>
            {t("card.anyArguments")}
          </Switch>
        )}
      </div>
    </RequestSheet>
  );
}

function ruleItems(asking: Asking, label: string, forms: Rules[], denies: boolean): Item[] {
  const pick = () => openSheet(<RuleSheet asking={asking} label={label} forms={forms} denies={denies} />);
  return forms.length > 0 ? [{ label: `${label}…`, pick }] : [];
}

/** Offers to answer all the requests for the very same call at once. */
function alikeItems(asking: Asking, verdict: "allow" | "deny"): Item[] {
  const requests = [asking.ID, ...asking.Alike];
  const label = t(verdict === "allow" ? "card.allowAll" : "card.denyAll", { N: requests.length });
  const reason = verdict === "deny" ? replyTo(asking).text : "";
  const sendOne = (request: string) =>
    verdict === "allow" ? send("allow", { request }) : send("deny", { request, reason });
  // Some of them may have been answered elsewhere meanwhile, which is no failure of the rest.
  const sendAll = async () => {
    const results = await Promise.allSettled(requests.map(sendOne));
    const failures = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
    const serious = failures.find((failure) => !failedWith(failure, "error.settled"));
    if (serious || failures.length === requests.length) throw serious ?? failures[0];
  };
  const item = {
    label,
    detail: t("card.alike", { Count: asking.Alike.length }),
    pick: () => answer(asking, label, verdict, sendAll),
  };
  return asking.Alike.length > 0 ? [item] : [];
}

/** Asks before it allows a request for which the user has typed a reason to deny. */
export function confirmWithoutWords(asking: Asking, label: string, allow: () => void) {
  const foot = (
    <>
      <Button look="primary" onTap={closeSheet}>
        {t("agents.cancel")}
      </Button>
      <Button onTap={allow}>{label}</Button>
    </>
  );
  void openSheet(
    <RequestSheet asking={asking} title={label} foot={foot}>
      <p>{t("web.wordsUnused")}</p>
    </RequestSheet>,
  );
}

export function offerAllows(asking: Asking, card: Card) {
  const request = asking.ID;
  const allow = (label: string, detail: string, how: { mode?: string; for_session?: boolean }): Item => ({
    label,
    detail,
    pick: () => answer(asking, label, "allow", () => send("allow", { request, ...how })),
  });
  const items = card.Modes.map((mode) => allow(mode.Label, "", { mode: mode.Value }));
  if (card.CanAllowMore) items.push(allow(t("card.allowSession"), card.SessionScope, { for_session: true }));
  items.push(...alikeItems(asking, "allow"), ...ruleItems(asking, t("card.alwaysAllow"), card.Allow, false));
  void openSheet(
    <RequestSheet asking={asking} title={t(card.CanAllowMore ? "card.allowMore" : "card.modes")}>
      <Items items={items} />
      {card.WhyNoRule && <small>{card.WhyNoRule}</small>}
    </RequestSheet>,
  );
}

/** The ways to put a request off without answering it. */
function postponements(asking: Asking, card: Card): Item[] {
  const handBack = () => answer(asking, t("card.terminal"), "return", () => send("dismiss", { item: asking.ID }));
  const items = [{ label: t("triage.snooze"), pick: () => openSessionMenu(asking.Session, "triage.snooze") }];
  return card.CanReturn ? [{ label: t("card.terminal"), pick: handBack }, ...items] : items;
}

export function offerDenials(asking: Asking, card: Card) {
  const items: Item[] = [];
  if (card.Kind === "approval")
    items.push({ label: card.DenyWithWords, pick: () => changeReply(asking, { writing: true }) });
  items.push(...alikeItems(asking, "deny"), ...ruleItems(asking, t("card.alwaysDeny"), card.Deny, true));
  void openSheet(
    <RequestSheet asking={asking} title={t(card.Kind === "question" ? "phone.more" : "card.denyMore")}>
      {items.length > 0 && <Items items={items} />}
      <Items items={postponements(asking, card)} />
    </RequestSheet>,
  );
}
