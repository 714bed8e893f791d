import { byId, element } from "./dom.js";

const SHOWN_MS = 4000;
const MAX_TOASTS = 3;

const shown = new Map<string, { toast: HTMLElement; timer: number }>();

/** Shows a short message. The same again stays up for longer, and one that differs only by a detail replaces it. */
export function showToast(text: string): void {
  for (const old of shown.keys()) if (old.startsWith(`${text}:`) || text.startsWith(`${old}:`)) hide(old);
  const toast = shown.get(text)?.toast ?? byId("toasts").appendChild(element("p", "toast", text));
  clearTimeout(shown.get(text)?.timer);
  shown.set(text, { toast, timer: window.setTimeout(() => hide(text), SHOWN_MS) });
  if (shown.size > MAX_TOASTS) hide([...shown.keys()][0]);
}

function hide(text: string): void {
  clearTimeout(shown.get(text)?.timer);
  shown.get(text)?.toast.remove();
  shown.delete(text);
}
