import { byId } from "../hud/dom.js";

/** Hands on each file that the user chooses, or drops anywhere on the page. */
export function listenForFiles(open: (file: File) => void): void {
  const chooser = byId<HTMLInputElement>("recording-file");
  byId("open-recording").onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) open(chooser.files[0]);
    // Or choosing the same file again would be no change.
    chooser.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}
