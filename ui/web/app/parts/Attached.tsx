import { useEffect, useMemo } from "preact/hooks";
import type { Attachments } from "../state/attachments";
import { t } from "../state/texts";
import { Button } from "./Button";
import { Icon } from "./Icon";

/** Other kinds of image, such as SVG, could name further files to load. */
const previewed = /^image\/(png|jpeg|gif|webp|heic)$/;

function Preview({ file }: { file: File }) {
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return <img src={address} alt="" />;
}

/** The files that go with a draft. */
export function Attached({ attachments, onChange }: { attachments: Attachments; onChange?: () => void }) {
  const files = attachments.files.value;
  const remove = (file: File) => {
    attachments.replace(files.filter((other) => other !== file));
    onChange?.();
  };
  if (files.length === 0) return null;
  return (
    <div class="strip">
      {files.map((file, i) => (
        <div key={`${i}/${file.name}`} class="attached">
          {previewed.test(file.type) ? <Preview file={file} /> : <Icon shape="page" tone="dim" />}
          <span class="one">{file.name}</span>
          <Button look="quiet" icon="cross" label={t("web.remove", { Name: file.name })} onTap={() => remove(file)} />
        </div>
      ))}
    </div>
  );
}
