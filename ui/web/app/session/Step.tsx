// One row of a timeline.
import { useContext, useMemo } from "preact/hooks";
import type { Details, Step } from "../link/types";
import { Button } from "../parts/Button";
import { Icon, Mark } from "../parts/Icon";
import { Listing, SessionContext } from "../parts/Listing";
import { Markdown } from "../parts/Markdown";
import { Warning } from "../parts/Page";
import type { ListHandle } from "../parts/VirtualList";
import { copy } from "../state/notices";
import { toggled } from "../state/stored";
import { t } from "../state/texts";
import { useView } from "../state/view";
import { openSession } from "./place";
import { openedIn, type Reader, unfoldedIn } from "./reader";

interface Props {
  step: Step;
  reader: Reader;
  list: { current: ListHandle | null };
  marked: boolean;
}

interface Opening {
  step: Step;
  isOpen: boolean;
  details: Details | undefined;
  toggle(): void;
}

const planMarks: Record<string, string> = { completed: "done", in_progress: "working" };

function Message({ step, isOpen, details, toggle }: Opening) {
  const more = step.Opens && (
    <Button look="quiet" busy={isOpen && !details} onTap={toggle}>
      {t(isOpen ? "timeline.showLess" : "timeline.showAll")}
    </Button>
  );
  if (step.Kind === "prompt") {
    return (
      <div class="prompt">
        <p>{details?.Text ?? step.Text}</p>
        {more}
        <small>{step.Trail}</small>
      </div>
    );
  }
  const isLong = (step.Source?.length ?? 0) > 200;
  return (
    <div class="reply">
      <Markdown nodes={details?.Document ?? step.Document ?? []} />
      <div class="row">
        {isLong && <Button look="quiet" icon="copy" label={t("agents.copy")} onTap={() => copy(step.Source ?? "")} />}
        {more}
      </div>
    </div>
  );
}

function Opened({ details }: { details: Details }) {
  return (
    <div class="details">
      {details.Document.length > 0 && <Markdown nodes={details.Document} />}
      {details.Listings.map((listing, i) => (
        <Listing key={i} listing={listing} />
      ))}
      <div class="row">
        <small class="grow">{details.Source}</small>
        {details.Related && (
          <Button look="pill" onTap={() => openSession(details.Related)}>
            {t("tie.open")}
          </Button>
        )}
        {details.Command && (
          <Button look="quiet" icon="copy" label={t("agents.copy")} onTap={() => copy(details.Command)} />
        )}
      </div>
    </div>
  );
}

function Action({ step, isOpen, details, toggle }: Opening) {
  const showsPlan = step.Plan && isOpen !== (step.NewestPlan ?? false);
  const isExpanded = step.Plan ? !!showsPlan : isOpen;
  const exchanges = step.Exchanges?.map(({ Question, Answer }, i) => (
    <span key={i}>
      {Question} <span class="strong bright">{Answer}</span>
    </span>
  ));
  const line = (
    <>
      {step.Mark === "opens" ? <Icon shape={isExpanded ? "down" : "right"} tone="faint" /> : <Mark state={step.Mark} />}
      {exchanges ? (
        <span class="stack grow">{exchanges}</span>
      ) : (
        <span class={`grow ${step.Whole ? "" : "one"} ${step.Bright ? "bright" : ""}`}>{step.Text}</span>
      )}
      {step.Trail && <small class="one">{step.Trail}</small>}
    </>
  );
  return (
    <div class="step" style={{ "--depth": step.Depth }}>
      {step.Opens ? (
        <Button look="tile" expanded={isExpanded} onTap={toggle}>
          {line}
        </Button>
      ) : (
        <div class="tile">{line}</div>
      )}
      {showsPlan && (
        <div class="details">
          {step.Plan?.map((item, i) => (
            <p key={i} class="row">
              <Mark state={planMarks[item.status] ?? ""} />
              {item.text}
            </p>
          ))}
        </div>
      )}
      {details && <Opened details={details} />}
    </div>
  );
}

function OpenRow({ step, reader, toggle }: Pick<Opening, "step" | "toggle"> & { reader: Reader }) {
  const session = useContext(SessionContext);
  const argument = { Reader: reader.id, Session: session, Key: step.Key };
  const view = useView("details", argument, { version: step.Stage, recall: true });
  const Row = step.Kind === "step" ? Action : Message;
  return (
    <div aria-busy={(!view.value && !view.failure) || undefined}>
      <Row step={step} isOpen details={view.value} toggle={toggle} />
      {view.failure && <Warning>{view.failure}</Warning>}
    </div>
  );
}

export function StepRow({ step, reader, list, marked }: Props) {
  const session = useContext(SessionContext);
  const isRun = step.Kind === "run";
  const isOpen = isRun ? step.Actions !== undefined : openedIn(session).value.includes(step.Key);
  const toggle = () => {
    list.current?.hold();
    const unfolded = unfoldedIn(session);
    if (isRun) {
      unfolded.value = isOpen
        ? unfolded.value.filter((seq) => !step.Actions?.includes(seq))
        : [...unfolded.value, -step.Key];
      void reader.move("fold");
      return;
    }
    openedIn(session).value = toggled(openedIn(session).value, step.Key);
    // It then stays in sight when it becomes a part of a run.
    if (!isOpen) unfolded.value = [...new Set([...unfolded.value, step.Key])];
  };
  // The list draws again at each step of a scroll, and a row that has not changed costs nothing then.
  return useMemo(() => {
    const Row = isRun || step.Kind === "step" ? Action : Message;
    const fetches = isOpen && !isRun && !step.Plan;
    return (
      <div class={`timeline-row ${marked ? "marked" : ""}`}>
        {fetches ? (
          <OpenRow step={step} reader={reader} toggle={toggle} />
        ) : (
          <Row step={step} isOpen={isOpen} details={undefined} toggle={toggle} />
        )}
      </div>
    );
  }, [step, isOpen, marked]);
}
