import { bytesToRead, HEADER_BYTES } from "../../../shared/file-header.js";
import { byId } from "../hud/dom.js";

/** As much of a file as it takes to play it, or to say why not. It may be a film. */
export async function recordingIn(file: File): Promise<File> {
  const start = new Uint8Array(await file.slice(0, HEADER_BYTES).arrayBuffer());
  return new File([file.slice(0, bytesToRead("recording", start))], file.name);
}

/** Hands on each recording that the user chooses, or drops anywhere on the page. */
export function listenForFiles(open: (file: File) => void): void {
  // One that cannot be read fails again in `open`, which says so.
  const take = (file: File): Promise<void> => recordingIn(file).then(open, () => open(file));
  const chooser = byId<HTMLInputElement>("recording-file");
  byId("open-recording").onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) take(chooser.files[0]);
    // Or choosing the same file again would be no change.
    chooser.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) take(event.dataTransfer.files[0]);
  });
}
