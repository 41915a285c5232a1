import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Session } from "../link/types";
import { Button } from "../parts/Button";
import { Listing } from "../parts/Listing";
import { Markdown } from "../parts/Markdown";
import { Awaited, Empty, Outdated } from "../parts/Page";
import { type InSight, type ListHandle, placeIn, VirtualList } from "../parts/VirtualList";
import { links } from "../state/home";
import { sentCount } from "../state/messages";
import { t } from "../state/texts";
import { openSession } from "./place";
import { openReader } from "./reader";
import { StepRow } from "./Step";

/** The next page is fetched when the view comes this near the end of what is there. */
const nearEdge = 30;
/** Pages may fold into so few rows that the view stays near the edge. After this many, it takes a tap to go on. */
const mostThinPages = 6;

interface Props {
  page: Session;
  /** The entry that a search has found, or 0. */
  found: number;
  words: string;
}

/** What follows the last step: whatever is still arriving, and where the work has gone. */
function Tail({ page }: { page: Session }) {
  const { Related: related } = page;
  return (
    <div class="tail">
      {page.Arriving.length > 0 && <Markdown nodes={page.Arriving} />}
      {page.Output.length > 0 && <Listing listing={{ Lines: page.Output }} look="dim" />}
      {related && (
        <Button look="pill" onTap={() => openSession(related.Value)}>
          {related.Label}
        </Button>
      )}
    </div>
  );
}

export function Timeline({ page, found, words }: Props) {
  const name = `timeline/${page.ID}/${found}`;
  const [visit, setVisit] = useState(0);
  const reader = useMemo(() => openReader(page.ID), [visit]);
  const list = useRef<ListHandle>(null);
  const thin = useMemo(() => ({ pages: 0, rows: 0 }), [reader]);
  const [atEnd, setAtEnd] = useState(true);
  const [started, setStarted] = useState<{ reader: string; marked: number }>();

  const start = async () => {
    const place = placeIn(name);
    const left = typeof place.peek()?.key === "number" ? Math.abs(Number(place.peek()?.key)) : 0;
    const seq = left || (visit === 0 ? found : 0);
    const first = await reader.move(seq ? "entry" : "end", seq, left ? "" : words);
    if (!first) return;
    // A search's hit has one row above it, so that it does not stick to the edge.
    const key = left ? first.Found : (first.Keys[first.Keys.indexOf(first.Found) - 1] ?? first.Found);
    if (seq && !first.Keys.includes(Number(place.peek()?.key))) place.value = { key, offset: 0 };
    setStarted({ reader: reader.id, marked: left ? found : first.Found });
  };
  const isStarted = started?.reader === reader.id;
  useEffect(() => void (isStarted || start()), [reader, links.value]);
  useEffect(() => void (isStarted && reader.follow()), [page.Version, isStarted]);

  const timeline = reader.timeline.value;
  const toLatest = () => {
    placeIn(name).value = null;
    if (timeline?.Newer) setVisit(visit + 1);
    else list.current?.toEnd();
  };
  useEffect(() => void (isStarted && toLatest()), [sentCount.value]);
  const view = { failure: reader.failure.value, reload: () => (isStarted ? reader.move("end") : start()) };
  const keys = useMemo(() => ["top", ...(timeline?.Keys ?? []), "tail"], [timeline]);
  if (!timeline || !isStarted) return <Awaited view={view} />;
  if (timeline.Keys.length === 0 && page.Arriving.length === 0)
    return <Empty pose="watching" hint={t("timeline.empty")} />;

  const noteSight = ({ first, last, atEnd: isAtEnd }: InSight) => {
    setAtEnd(isAtEnd);
    if (view.failure) return;
    if (timeline.Newer && last > keys.length - nearEdge) void reader.newer();
    if (keys.length > thin.rows + nearEdge) Object.assign(thin, { pages: 0, rows: keys.length });
    if (timeline.Older && first < nearEdge && thin.pages < mostThinPages) void reader.older().then(() => thin.pages++);
  };
  const draw = (index: number) => {
    const key = keys[index];
    if (key === "top")
      return (
        timeline.Older && (
          <div class="buttons padded">
            <Button look="quiet" onTap={reader.older}>
              {t("web.earlier")}
            </Button>
          </div>
        )
      );
    const step = reader.steps.get(Number(key));
    if (!step) return !timeline.Newer && <Tail page={page} />;
    return <StepRow step={step} reader={reader} list={list} marked={step.Key === started.marked} />;
  };
  const estimate = (index: number) => (reader.steps.get(Number(keys[index]))?.Document ? 100 : 44);
  return (
    <>
      <Outdated view={view} />
      <div class="fill timeline" data-instant>
        <VirtualList
          key={reader.id}
          name={name}
          label={t("way.timeline")}
          keys={keys}
          estimate={estimate}
          follows={!timeline.Newer}
          handle={list}
          onSight={noteSight}
        >
          {draw}
        </VirtualList>
        {(!atEnd || timeline.Newer) && (
          <Button look="pill latest" icon="down" onTap={toLatest}>
            {t("timeline.latest")}
          </Button>
        )}
      </div>
    </>
  );
}
