import { Inflate } from "fflate";
import { demand } from "./checks.js";

/** A slice inflates to about a thousand times its size at most. */
const SLICE = 16_384;
/** No block is so long. The inflater would copy what it cannot use again for each slice. */
const MAX_BARREN_SLICES = 16;

/** A file's documents. They are inflated only as far as they are read, so a bad one spares the rest. */
export class FileBody {
  /** The system gives it memory only as it is filled. */
  readonly bytes: Uint8Array;
  private filled = 0;
  private taken = 0;
  private readonly inflater = new Inflate((piece) => {
    demand(this.filled + piece.length <= this.bytes.length, "it holds more than its header says");
    this.bytes.set(piece, this.filled);
    this.filled += piece.length;
  });

  constructor(
    readonly stream: Uint8Array,
    length: number,
  ) {
    this.bytes = new Uint8Array(length);
  }

  fillTo(end: number): void {
    const { stream } = this;
    for (let barren = 0; this.filled < end; ) {
      demand(this.taken < stream.length && barren < MAX_BARREN_SLICES, "it holds less than its header says");
      const before = this.filled;
      this.taken += SLICE;
      this.inflater.push(stream.subarray(this.taken - SLICE, this.taken), this.taken >= stream.length);
      barren = this.filled === before ? barren + 1 : 0;
    }
  }
}
