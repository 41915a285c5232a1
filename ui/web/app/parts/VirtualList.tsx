// A list that has only the rows in sight in the page. It keeps its place as rows come and go, and when it is left.
import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { remembered } from "../state/stored";

type Key = string | number;

/** The row at the top, and how far it is scrolled out of sight. A list that is where it starts has none. */
export interface Place {
  key: Key;
  offset: number;
}

export interface ListHandle {
  show(key: Key): void;
  toEnd(): void;
  /** Stops following the end for a moment, so that a row which the user opens grows downwards. */
  hold(): void;
}

export interface InSight {
  first: number;
  last: number;
  atEnd: boolean;
}

interface Props {
  /** Names the list's place in the storage. */
  name: string;
  label: string;
  keys: Key[];
  /** Guesses a row's height in pixels. */
  estimate(index: number): number;
  /** A list that follows starts at its end, and stays there as it grows. */
  follows?: boolean;
  /** Gives the row to wait at while the one that was left at is not there yet. */
  standIn?: (key: Key) => Key;
  onSight?: (sight: InSight) => void;
  handle?: { current: ListHandle | null };
  children(index: number): ComponentChildren;
}

const endSlack = 24;
const holdMs = 3000;
const saveAfterMs = 150;

export const placeIn = (name: string) => remembered<Place | null>(`place/${name}`, null);

export function VirtualList({
  name,
  label,
  keys,
  estimate,
  follows = false,
  standIn,
  onSight,
  handle,
  children,
}: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const state = useMemo(
    () => ({ wanted: placeIn(name).peek(), started: false, heldUntil: 0, saving: 0, height: 0, wasAtEnd: false }),
    [],
  );
  const getItemKey = useCallback((index: number) => keys[index] ?? index, [keys]);
  const options = {
    count: keys.length,
    getItemKey,
    estimateSize: estimate,
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    overscan: 8,
    scrollEndThreshold: endSlack,
    onChange: () => redraw(),
  };
  const list = useMemo(() => new Virtualizer<HTMLDivElement, HTMLDivElement>(options), []);
  const offset = list.scrollOffset ?? 0;
  const atEnd = list.getTotalSize() - offset - (list.scrollRect?.height ?? 0) <= endSlack;
  const following = follows && performance.now() > state.heldUntil;
  // Anchored to the end, the list keeps the row at the top in place, but would also stick to an end that it is at.
  const isAnchored = following || (!atEnd && (follows || offset > 0));
  list.setOptions({ ...options, anchorTo: isAnchored ? "end" : "start", followOnAppend: following });

  const scrollTo = (place: Place) => {
    const index = keys.indexOf(place.key);
    const onSettled = (reached: boolean) => reached && place.offset > 0 && list.scrollBy(place.offset);
    if (index >= 0) list.scrollToIndex(index, { align: "start", onSettled });
    return index >= 0;
  };
  const save = () => {
    const top = list.getVirtualItemForOffset(list.scrollOffset ?? 0);
    if (!top || state.wanted) return;
    const isAtStart = follows ? list.isAtEnd() : list.scrollOffset === 0;
    placeIn(name).value = isAtStart ? null : { key: top.key as Key, offset: (list.scrollOffset ?? 0) - top.start };
  };
  const saveSoon = () => {
    clearTimeout(state.saving);
    state.saving = setTimeout(save, saveAfterMs);
  };

  /* oxlint-disable no-underscore-dangle -- the library names these for the code that binds it to a framework */
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  /* oxlint-enable no-underscore-dangle */
  useLayoutEffect(() => {
    if (keys.length === 0) return;
    const { wanted, started } = state;
    state.started = true;
    if (wanted && (scrollTo(wanted) || !standIn || !keys.includes(standIn(wanted.key)))) state.wanted = null;
    else if (wanted && standIn && !started) scrollTo({ key: standIn(wanted.key), offset: 0 });
    if (follows && !started && !keys.includes(wanted?.key ?? NaN)) list.scrollToEnd();
  }, [keys]);
  // The keyboard, a card or a turn of the phone takes room from the list, and must not take it away from its end.
  useLayoutEffect(() => {
    const height = list.scrollRect?.height ?? 0;
    const hasShrunk = height < state.height && following && state.wasAtEnd;
    if (hasShrunk) list.scrollToEnd();
    state.height = height;
    state.wasAtEnd = atEnd || hasShrunk;
  });
  useEffect(() => () => clearTimeout(state.saving), []);

  const { startIndex: first = 0, endIndex: last = -1 } = list.calculateRange() ?? {};
  useEffect(() => void (last >= 0 && onSight?.({ first, last, atEnd })), [first, last, atEnd, keys]);
  if (handle) {
    handle.current = {
      show: (key) => scrollTo({ key, offset: 0 }),
      toEnd() {
        state.heldUntil = 0;
        list.scrollToEnd();
      },
      hold() {
        state.heldUntil = performance.now() + holdMs;
        redraw();
      },
    };
  }

  return (
    <div
      ref={scroller}
      class="scroll virtual"
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={saveSoon}
      onPointerDown={() => (state.wanted = null)}
      onClickCapture={save}
    >
      <div style={{ height: `${list.getTotalSize()}px` }}>
        {list.getVirtualItems().map((item) => (
          <div key={item.key} ref={list.measureElement} data-index={item.index} style={{ top: `${item.start}px` }}>
            {children(item.index)}
          </div>
        ))}
      </div>
    </div>
  );
}
