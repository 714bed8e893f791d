/** What `scanJson` tells of, in the text's order. Any of them may throw, to end the scan. */
export interface JsonListener {
  /** A list or a record begins. */
  open(at: number, isList: boolean): void;
  close(): void;
  /** An item or a field ends, and another follows. */
  comma(at: number): void;
  /** A key or a value, without its quotes. */
  string(start: number, end: number): void;
}

const [QUOTE, BACKSLASH, COMMA, LIST, LIST_END, RECORD, RECORD_END] = Array.from('"\\,[]{}', (character) =>
  character.charCodeAt(0),
);

/**
 * Goes through JSON without building or checking it. `JSON.parse` may take twenty times a text's size, and cannot
 * be stopped, so text from a stranger is measured first.
 */
export function scanJson(text: string, listener: JsonListener): void {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === COMMA) listener.comma(at);
    else if (code === LIST || code === RECORD) listener.open(at, code === LIST);
    else if (code === LIST_END || code === RECORD_END) listener.close();
    else if (code === QUOTE) {
      const start = at + 1;
      at = closingQuote(text, start);
      listener.string(start, at);
    }
  }
}

function closingQuote(text: string, start: number): number {
  let at = text.indexOf('"', start);
  if (at < 0) return text.length;
  if (text.charCodeAt(at - 1) !== BACKSLASH) return at;
  for (at = start; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
    if (text.charCodeAt(at) === BACKSLASH) at++;
  return at;
}
