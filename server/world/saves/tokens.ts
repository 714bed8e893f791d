// Plain data as bytes, column by column. All the values found at one path, such as `units[].task.started`, form a
// column of tokens: like follows like, so most shrink to a repeat. Fields are stored by name, and nothing here
// knows of worlds. A value that is reached twice is stored twice.
//
// A document is: the number of doubles and the length of the index, as 32-bit integers; the doubles; the index, as
// UTF-8 JSON; and each column's tokens. All is little-endian. A token is a LEB128 integer whose low three bits are
// its kind, below, and whose other bits are its payload.

/** The payload is an index into `CONSTANTS`, or one of the three after it. */
export const SIMPLE = 0;
/** The payload is the zigzag-coded difference from the column's last integer. For `HALF`, 0.5 is then added. */
export const INTEGER = 1;
export const HALF = 2;
/** 0 for the first of the index's strings that is yet to be used, or a string's position plus 1. */
export const STRING = 3;
/** One of the column's shapes. Each field's value is the next in that field's column. */
export const RECORD = 4;
/** The length times 4, plus the type of list. Its items are the next in the column of items. */
export const LIST = 5;
/** So many bytes follow the token. */
export const BYTES = 6;
/** The token before, so many times more. */
export const REPEAT = 7;

export const CONSTANTS = [undefined, null, false, true, Number.NaN];
/** The document's next double; the column's last one again; the document's last one again. */
export const NEW_DOUBLE = 5;
export const SAME_DOUBLE = 6;
export const ECHOED_DOUBLE = 7;

/** A map's items are its entries, each an array of a key and a value. */
export const ARRAY = 0;
export const SET = 1;
export const MAP = 2;
export const INT32_ARRAY = 3;

export interface Index {
  strings: string[];
  /** The first holds the document's one value. `fields` and `items` give positions in this array. */
  columns: { bytes: number; shapes: string[][]; fields: [string, number][]; items?: number }[];
}

export const MAX_DEPTH = 32;
/** What a document may take in memory once read, in words of 8 bytes. A value is one, and a list or record more. */
export const MAX_WORDS = 2 ** 26;
export const WORDS_PER_OBJECT = 24;
