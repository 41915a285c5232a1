import { useEffect, useRef, useState } from "preact/hooks";
import { loadLater } from "../device/install";
import type * as Scanning from "../later/scanner";
import { send } from "../link/client";
import { Button } from "../parts/Button";
import { Field, pickFiles } from "../parts/Fields";
import { Bar, Empty, Warning } from "../parts/Page";
import { Sheet } from "../parts/Sheet";
import { machines } from "../state/home";
import { copy, fail, textOf } from "../state/notices";
import { closeSheet, openSheet, pairingLink, replace } from "../state/route";
import { t } from "../state/texts";
import { pause } from "../state/view";

const scanEveryMs = 120;

const isPairingLink = (text: string) => /^https?:\/\/\S+#pair=/.test(text);

async function scan(video: HTMLVideoElement, leaving: AbortSignal) {
  const camera = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280 } });
  try {
    video.srcObject = camera;
    const { readCode } = await loadLater<typeof Scanning>("scanner");
    while (!leaving.aborted) {
      const text = readCode(video, video.videoWidth, video.videoHeight);
      if (isPairingLink(text)) {
        pairingLink.value = text;
        return closeSheet();
      }
      await pause(scanEveryMs);
    }
  } finally {
    for (const track of camera.getTracks()) track.stop();
  }
}

function Scanner() {
  const video = useRef<HTMLVideoElement>(null);
  const [failure, setFailure] = useState("");
  useEffect(() => {
    const leaving = new AbortController();
    const explain = (error: unknown) => setFailure(t("web.noCamera", { Cause: textOf(error) }));
    if (video.current) scan(video.current, leaving.signal).catch(explain);
    return () => leaving.abort();
  }, []);
  return (
    <Sheet title={t("web.scan")}>
      {failure ? <Warning>{failure}</Warning> : <video ref={video} class="camera" autoplay playsInline muted />}
    </Sheet>
  );
}

async function readPhoto([photo]: File[]) {
  if (!photo) return;
  const { readCode } = await loadLater<typeof Scanning>("scanner");
  const picture = await createImageBitmap(photo);
  const text = readCode(picture, picture.width, picture.height);
  if (!isPairingLink(text)) throw new Error(t("phone.noCode"));
  pairingLink.value = text;
}

/** A code alone is for the address that serves this page. */
const linkFrom = (typed: string) => (typed.includes("://") ? typed : `${location.origin}${location.pathname} ${typed}`);

export function Pairing() {
  const [typed, setTyped] = useState("");
  const [name, setName] = useState("");
  const [failure, setFailure] = useState("");
  const link = pairingLink.value;
  const pair = async () => {
    setFailure("");
    try {
      await send("join", { link: link || linkFrom(typed.trim()), as: name.trim() });
    } catch (error) {
      pairingLink.value = "";
      setTyped(link || typed);
      return setFailure(textOf(error));
    }
    pairingLink.value = "";
    void navigator.storage?.persist?.(); // or the browser may drop the pairing when it runs short of room
    return replace("inbox");
  };
  // On iOS an installed app has storage of its own, and only it can have alerts.
  const toInstall = "standalone" in navigator && !navigator.standalone;
  const pickPhoto = () => pickFiles("image/*", (files) => readPhoto(files).catch(fail));
  return (
    <>
      {machines.value.length > 0 ? <Bar title={t("phone.pairAnother")} /> : <h1 class="unseen">Skerry</h1>}
      <div class="scroll form narrow">
        <Empty pose="watching" title={t("phone.pairTitle")} hint={t(link ? "web.pairConfirm" : "web.pairHelp")} />
        {toInstall && (
          <div class="panel">
            <p>{t("web.installFirst")}</p>
            {link && <Button onTap={() => copy(link)}>{t("devices.copyLink")}</Button>}
          </div>
        )}
        {link ? (
          <p class="panel address">{new URL(link).origin}</p>
        ) : (
          <>
            {"mediaDevices" in navigator && (
              <Button icon="camera" onTap={() => void openSheet(<Scanner />)}>
                {t("web.scan")}
              </Button>
            )}
            <Button onTap={pickPhoto}>{t("phone.photo")}</Button>
            <Field label={t("web.linkOrCode")} value={typed} onText={setTyped} exact />
          </>
        )}
        <Field label={t("phone.nameHint")} value={name} onText={setName} />
      </div>
      <div class="foot narrow">
        {failure && (
          <div role="alert">
            <Warning tone="coral">{failure}</Warning>
          </div>
        )}
        <Button look="primary" disabled={!link && !typed.trim()} onTap={pair}>
          {t("phone.pair")}
        </Button>
      </div>
    </>
  );
}
