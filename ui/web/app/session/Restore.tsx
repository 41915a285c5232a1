// The preview of a restore. Nothing is put back until the user has seen it.
import { useState } from "preact/hooks";
import { ask, newID, sendCalls } from "../link/client";
import type { Call, CoreScope, Preview, RestoredFile } from "../link/types";
import { Button } from "../parts/Button";
import { Icon } from "../parts/Icon";
import { Awaited, Warning } from "../parts/Page";
import { Sheet } from "../parts/Sheet";
import { done } from "../state/notices";
import { openSheet, sheetCloser } from "../state/route";
import { t } from "../state/texts";
import { useView } from "../state/view";

const filesAtOnce = 200;

interface Props {
  scope: CoreScope;
  file: string;
  title: string;
  changed(): void;
}

function FileRow({ file, tick }: { file: RestoredFile; tick(): unknown }) {
  return (
    <Button look="tile" pressed={file.Ticked} disabled={!file.Restorable} onTap={() => void tick()}>
      <Icon shape={file.Ticked ? "ticked" : "box"} />
      <span class="stack grow">
        <span class="path">{file.Name}</span>
        {file.Caution && <small class={file.Doubted ? "amber" : ""}>{file.Caution}</small>}
      </span>
      {file.Restorable && <small>{file.Effect}</small>}
    </Button>
  );
}

function RestoreSheet({ scope, file, title, changed }: Props) {
  const [sheet] = useState(newID);
  const view = useView("restore-preview", { Sheet: sheet, Scope: scope, File: file });
  const [ticked, setTicked] = useState<{ from: Preview; now: Preview }>();
  const [shown, setShown] = useState(filesAtOnce);
  const fetched = view.value;
  if (!fetched || view.failure)
    return (
      <Sheet title={t("review.restoreNow")}>
        <Awaited view={view} />
      </Sheet>
    );
  const preview = ticked?.from === fetched ? ticked.now : fetched;
  const { CloseTurn: closeTurn, Restore: restore } = preview;
  if (closeTurn) {
    const endTurn = () => sendCalls(closeTurn).then(view.reload);
    return (
      <Sheet
        title={t("review.openTurn")}
        foot={
          <Button key="close" onTap={endTurn}>
            {t("review.closeTurn")}
          </Button>
        }
      >
        <p>{t("review.openTurnHelp")}</p>
      </Sheet>
    );
  }
  const tick = async (id: string) =>
    setTicked({ from: fetched, now: await ask("restore-tick", { Sheet: sheet, Scope: scope, File: id }) });
  const send = async (call: Call) => {
    const close = sheetCloser();
    try {
      await sendCalls(call);
    } catch (error) {
      view.reload(); // the files may have changed, and with them the doubts
      throw error;
    } finally {
      changed();
    }
    close();
    done(t("entry.restored"));
  };
  const foot = (
    <Button key="restore" look="primary" disabled={!restore} onTap={() => restore && send(restore)}>
      {t("review.restoreNow")}
    </Button>
  );
  return (
    <Sheet title={title || preview.Title} foot={foot}>
      {preview.Warning && <Warning>{preview.Warning}</Warning>}
      <small>{preview.Count}</small>
      <div class="group">
        {preview.Files.slice(0, shown).map((one) => (
          <FileRow key={one.ID} file={one} tick={() => tick(one.ID)} />
        ))}
        {preview.Files.length > shown && (
          <Button look="tile" onTap={() => setShown(shown + filesAtOnce)}>
            {t("history.more")}
          </Button>
        )}
      </div>
      {[t("review.undoable"), ...preview.Notes].map((note) => (
        <small key={note}>{note}</small>
      ))}
    </Sheet>
  );
}

/** Previews a restore of one file or, with none, of a whole scope. */
export function confirmRestore(scope: CoreScope, file: string, title: string, changed = () => {}) {
  void openSheet(
    <div data-answers>
      <RestoreSheet scope={scope} file={file} title={title} changed={changed} />
    </div>,
  );
}
