// What a key press means on any layout. The character that it types comes first, since that is what is written on the
// key. Only where the page has no use for that character does the key's position count.

export interface GroupKey {
  group: string;
  /** `ifEmpty`: the digit cannot be typed without Shift, which is then no sure sign that a group may be replaced. */
  saves: "always" | "ifEmpty" | "never";
}

/** `key` is a capital letter, a sign, or a name such as "Enter". */
type KeyMeaning = { key: string } | GroupKey;

const SIGNS = ["+", "=", "-", "?"];
/** Such as a Cyrillic or Greek one. */
const OTHER_LETTER = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u;

/** Nothing if the press is the browser's, or the system's. */
export function meaningOf(event: KeyboardEvent): KeyMeaning | undefined {
  const { key, code, shiftKey } = event;
  if (event.altKey || event.getModifierState("AltGraph")) return undefined;
  const hasControl = event.ctrlKey || event.metaKey;
  const digit = code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  if (digit && hasControl) return { group: digit, saves: "always" };
  if (digit && !SIGNS.includes(key))
    return { group: digit, saves: !shiftKey ? "never" : key === digit ? "ifEmpty" : "always" };
  const typed = key.length === 1 ? key.toUpperCase() : key;
  const name = (OTHER_LETTER.test(key) && code.match(/^Key([A-Z])$/)?.[1]) || typed;
  return hasControl && name !== "A" ? undefined : { key: name };
}
