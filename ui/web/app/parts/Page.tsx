// The frame of a page, and what stands in for content that is not there.
import type { ComponentChildren } from "preact";
import asleep from "../../../../assets/puffin/asleep.svg";
import watching from "../../../../assets/puffin/watching.svg";
import worried from "../../../../assets/puffin/worried.svg";
import { machines } from "../state/home";
import { back } from "../state/route";
import { t } from "../state/texts";
import type { Viewed } from "../state/view";
import { Button } from "./Button";
import { Icon } from "./Icon";

const poses = { asleep, watching, worried };

export const BackButton = () => <Button look="quiet" icon="left" label={t("card.back")} onTap={() => void back()} />;

interface BarProps {
  title: string;
  /** A tab has a large title, and no way back. */
  isTab?: boolean;
  children?: ComponentChildren;
}

export function Bar({ title, isTab, children }: BarProps) {
  return (
    <div class={`bar ${isTab ? "large" : ""}`} data-instant>
      {!isTab && <BackButton />}
      <h1 class="one grow">{title}</h1>
      {children}
    </div>
  );
}

interface EmptyProps {
  pose?: keyof typeof poses;
  title?: string;
  hint?: string;
  children?: ComponentChildren;
}

export function Empty({ pose = "asleep", title, hint, children }: EmptyProps) {
  return (
    <div class="empty">
      <img src={poses[pose]} alt="" />
      {title && <h2>{title}</h2>}
      {hint && <p class="dim">{hint}</p>}
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div class="empty" role="progressbar" aria-busy="true" aria-label={t("replay.loading")}>
      <Icon shape="spinner" tone="dim" />
    </div>
  );
}

/** Stands in for a view that has not come. */
export function Awaited({ view }: { view: Pick<Viewed<unknown>, "failure" | "reload"> }) {
  if (!view.failure) return <Loading />;
  return (
    <Empty pose="worried" hint={view.failure}>
      <Button onTap={view.reload}>{t("phone.retry")}</Button>
    </Empty>
  );
}

export function Warning({ tone = "amber", children }: { tone?: string; children: ComponentChildren }) {
  return (
    <p class={`warning ${tone}`}>
      <Icon shape="triangle" />
      <span class="grow">{children}</span>
    </p>
  );
}

/** Says that what is shown could not be brought up to date. */
export function Outdated({ view }: { view: Pick<Viewed<unknown>, "failure" | "reload"> }) {
  const topLineSaysSo = machines.value.every((machine) => machine.State === "down");
  if (!view.failure || topLineSaysSo) return null;
  return (
    <Button look="tile banner amber" onTap={view.reload}>
      <small class="grow">
        {view.failure} {t("phone.old")}
      </small>
    </Button>
  );
}
