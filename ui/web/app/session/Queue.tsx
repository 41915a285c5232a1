// What is on its way to a session: first what the workstation holds, and then what is still on this phone.
import { useEffect } from "preact/hooks";
import { send, sendCalls } from "../link/client";
import type { Pending, Session } from "../link/types";
import { Button } from "../parts/Button";
import { Icon, toneOf } from "../parts/Icon";
import { TextSheet } from "../parts/Sheet";
import { dispatch, forget, type Outgoing, outgoingFilesOf, outgoingOf, takeBack, trips } from "../state/messages";
import { copy } from "../state/notices";
import { openSheet } from "../state/route";
import { join, t } from "../state/texts";

function edit(item: Pending) {
  const label = t("parcel.edit");
  const save = (text: string) => send("reword", { parcel: item.ID, text });
  void openSheet(
    <TextSheet
      title={label}
      label={label}
      button={t("dialog.save")}
      draft={`reword/${item.ID}`}
      initial={item.Text}
      save={save}
    />,
  );
}

function PendingRow({ item }: { item: Pending }) {
  const { SendNow: sendNow } = item;
  return (
    <div class="queued">
      <Icon shape={item.IsFile ? "page" : "bubble"} tone="dim" />
      <span class="stack grow">
        <span class="one">{item.Name}</span>
        <small class={`clamp ${toneOf(item.State)}`}>{item.Status}</small>
      </span>
      {sendNow && <Button look="quiet" icon="send" label={t("parcel.sendNow")} onTap={() => sendCalls(sendNow)} />}
      {item.CanEdit && <Button look="quiet" icon="pencil" label={t("parcel.edit")} onTap={() => edit(item)} />}
      {item.CanCopy && <Button look="quiet" icon="copy" label={t("agents.copy")} onTap={() => copy(item.Text)} />}
      <Button
        key={item.RemoveLabel}
        look="quiet"
        icon="cross"
        label={item.RemoveLabel}
        onTap={() => sendCalls(item.Remove)}
      />
    </div>
  );
}

function OutgoingRow({ page, message }: { page: Session; message: Outgoing }) {
  const trip = trips.value[message.id];
  const failure = trip ? trip.failure : t("web.unconfirmed");
  const names = outgoingFilesOf(message).files.value.map((file) => file.name);
  return (
    <div class="queued" aria-busy={!failure || undefined}>
      {failure ? <Icon shape="triangle" tone="coral" /> : <Icon shape="spinner" tone="dim" />}
      <span class="stack grow">
        <span class="one">{join(message.text, ...names)}</span>
        {trip?.share === undefined ? (
          <small class={failure ? "coral" : ""} role="status">
            {failure ?? t("web.sending")}
          </small>
        ) : (
          <progress class="blue" aria-label={t("web.sending")} value={trip.share} />
        )}
      </span>
      {trip?.cancel && (
        <Button look="quiet" onTap={trip.cancel}>
          {t("agents.cancel")}
        </Button>
      )}
      {failure && (
        <Button look="quiet" icon="pencil" label={t("parcel.edit")} onTap={() => takeBack(page.ID, message)} />
      )}
      {failure && (
        <Button
          look="quiet"
          icon="send"
          label={t("phone.retry")}
          onTap={() => dispatch(page.ID, message, !page.Live)}
        />
      )}
    </div>
  );
}

export function Queue({ page }: { page: Session }) {
  const { Pending: pending, Accepted: accepted } = page.Composer;
  const all = outgoingOf(page.ID).value;
  // A message whose answer was lost has arrived after all if the workstation lists it.
  const arrived = all.filter((message) => accepted.includes(message.id));
  useEffect(() => {
    for (const message of arrived) forget(page.ID, message);
  }, [arrived.length]);
  const outgoing = all.filter((message) => !arrived.includes(message));
  if (pending.length + outgoing.length === 0) return null;
  return (
    <div class="scroll queue" role="group" aria-label={t("parcel.queued")}>
      <div>
        {pending.map((item) => (
          <PendingRow key={item.ID} item={item} />
        ))}
        {outgoing.map((message) => (
          <OutgoingRow key={message.id} page={page} message={message} />
        ))}
      </div>
    </div>
  );
}
