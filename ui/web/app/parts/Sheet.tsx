import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { unsettleAll } from "../device/steady";
import { dismiss, notice } from "../state/notices";
import { closeSheet, openSheet, sheetCloser } from "../state/route";
import { kept } from "../state/stored";
import { t } from "../state/texts";
import { Button } from "./Button";
import { Area } from "./Fields";
import { Icon } from "./Icon";

/** A drag of the sheet's top by more than this closes it. */
const closingDrag = 80;
/** A touch beside a sheet that comes sooner after it opened is the second half of a double tap. */
const openingMs = 400;

export function Toast() {
  const shown = notice.value;
  const shapes = { working: "spinner", done: "tick", failed: "triangle" } as const;
  const tones = { working: "", done: "green", failed: "coral" };
  const take = () => {
    if (shown) dismiss(shown);
    void shown?.offer?.take();
  };
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={`toast ${shown.state}`} aria-busy={shown.state === "working" || undefined}>
          <Icon shape={shapes[shown.state]} tone={tones[shown.state]} />
          <span class="grow">{shown.text}</span>
          {shown.offer && (
            <Button key={shown.offer.label} look="quiet" onTap={take}>
              {shown.offer.label}
            </Button>
          )}
          {(shown.state === "failed" || shown.text.length > 60) && (
            <Button look="quiet" icon="cross" label={t("dialog.close")} onTap={() => dismiss(shown)} />
          )}
        </div>
      )}
    </div>
  );
}

interface Props {
  title: string;
  /** The buttons, which stay in reach while the content scrolls. */
  foot?: ComponentChildren;
  children?: ComponentChildren;
}

export function Sheet({ title, foot, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const openedAt = useRef(performance.now());
  const draggedFrom = useRef(0);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    return unsettleAll;
  }, []);
  const closeIfBeside = (event: MouseEvent) => {
    if (event.target === dialog.current && event.timeStamp - openedAt.current > openingMs) closeSheet();
  };
  const dragOf = (event: TouchEvent) => Math.max((event.changedTouches[0]?.clientY ?? 0) - draggedFrom.current, 0);
  const moveTo = (drag: number) => dialog.current?.style.setProperty("--drag", `${drag}px`);
  const drop = (event: TouchEvent) => {
    moveTo(0);
    if (dragOf(event) > closingDrag) closeSheet();
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={closeSheet} onClick={closeIfBeside}>
      <div class="sheet" tabIndex={-1} autofocus>
        <div
          class="sheet-top"
          onTouchStart={(event) => (draggedFrom.current = event.changedTouches[0]?.clientY ?? 0)}
          onTouchMove={(event) => moveTo(dragOf(event))}
          onTouchEnd={drop}
        >
          <h2 class="grow">{title}</h2>
          <Button look="quiet" icon="cross" label={t("dialog.close")} onTap={closeSheet} />
        </div>
        <div class="sheet-body" tabIndex={0}>
          {children}
        </div>
        {foot && <div class="sheet-foot">{foot}</div>}
      </div>
      <Toast />
    </dialog>
  );
}

export interface Item {
  label: string;
  detail?: string;
  current?: boolean | undefined;
  danger?: boolean;
  /** The sheet has closed by the time that this is called. */
  pick(): unknown;
}

export function Items({ items }: { items: Item[] }) {
  const pick = (item: Item) => {
    closeSheet();
    void item.pick();
  };
  return (
    <div class="group">
      {items.map((item) => (
        <Button
          key={item.label + item.detail}
          look={`tile ${item.danger ? "coral" : ""}`}
          pressed={item.current}
          onTap={() => pick(item)}
        >
          <span class="stack grow">
            <span class="clamp">{item.label}</span>
            {item.detail && <small>{item.detail}</small>}
          </span>
          {item.current && <Icon shape="tick" />}
        </Button>
      ))}
    </div>
  );
}

/** Opens a sheet with groups of items. */
export function openMenu(title: string, ...groups: Item[][]) {
  const lists = groups.filter((items) => items.length > 0).map((items, i) => <Items key={i} items={items} />);
  void openSheet(<Sheet title={title}>{lists}</Sheet>);
}

interface AskingProps {
  title: string;
  label: string;
  button: string;
  /** Names the draft, which is kept if the sheet closes. */
  draft: string;
  initial: string;
  save(text: string): Promise<unknown>;
}

/** A sheet that asks for one text. */
export function TextSheet({ title, label, button, draft, initial, save }: AskingProps) {
  const typed = kept<string | null>(draft, null);
  const text = typed.value ?? initial;
  const finish = async () => {
    const close = sheetCloser();
    await save(text);
    typed.value = null;
    close();
  };
  const discard = () => {
    typed.value = null;
    closeSheet();
  };
  const foot = (
    <>
      <Button onTap={discard}>{t("agents.cancel")}</Button>
      <Button look="primary" disabled={!text.trim()} onTap={finish}>
        {button}
      </Button>
    </>
  );
  return (
    <Sheet title={title} foot={foot}>
      <Area label={label} value={text} onText={(newer) => (typed.value = newer)} />
    </Sheet>
  );
}
