import { type Context, newContext } from "./canvas.js";
import { frameOf, type Sheet, spritePixels } from "./unit-sprites.js";

/** The largest sprite that can be stamped. The buffer has a margin this wide, so that none needs clipping. */
export const MAX_STAMP_SIDE = 48;
/** Of 255. */
const VISIBLE_FROM = 48;
const OPAQUE_FROM = 224;

/** A sprite's pixels as pairs of an offset in the buffer and a colour. */
interface Stamp {
  solid: Int32Array;
  /** The soft edge and the shadow, which only go where nothing is yet. */
  fringe: Int32Array;
}

/** Draws sprites by copying their pixels. For thousands of small ones that is ten times faster than `drawImage`. */
export class CrowdBuffer {
  private readonly image: ImageData;
  private readonly pixels: Int32Array;
  private readonly context: Context;
  private readonly stamps = new WeakMap<Sheet, Stamp[]>();

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.image = new ImageData(width + 2 * MAX_STAMP_SIDE, height + 2 * MAX_STAMP_SIDE);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.context = newContext(width, height);
  }

  stampsOf(sheet: Sheet): Stamp[] {
    const stamps = this.stamps.get(sheet) ?? spritePixels(sheet).map((sprite) => this.stampFrom(sprite));
    this.stamps.set(sheet, stamps);
    return stamps;
  }

  stamp(stamps: Stamp[], x: number, y: number, heading: number): void {
    const { pixels } = this;
    const { solid, fringe } = stamps[frameOf(heading)];
    const centre = ((y + MAX_STAMP_SIDE) | 0) * this.image.width + ((x + MAX_STAMP_SIDE) | 0);
    for (let pair = 0; pair < solid.length; pair += 2) pixels[centre + solid[pair]] = solid[pair + 1];
    for (let pair = 0; pair < fringe.length; pair += 2) pixels[centre + fringe[pair]] ||= fringe[pair + 1];
  }

  /** Draws what has been stamped, enlarged by `scale`, and starts afresh. */
  flush(onto: Context, scale: number): void {
    this.context.putImageData(this.image, -MAX_STAMP_SIDE, -MAX_STAMP_SIDE);
    onto.drawImage(this.context.canvas, 0, 0, this.width * scale, this.height * scale);
    this.pixels.fill(0);
  }

  private stampFrom({ data, width: side }: ImageData): Stamp {
    const solid: number[] = [];
    const fringe: number[] = [];
    for (const [index, color] of new Int32Array(data.buffer).entries()) {
      const alpha = data[4 * index + 3];
      const offset =
        (Math.floor(index / side) - (side >> 1)) * this.image.width + (index % side) - (side >> 1);
      if (alpha >= VISIBLE_FROM) (alpha >= OPAQUE_FROM ? solid : fringe).push(offset, color);
    }
    return { solid: Int32Array.from(solid), fringe: Int32Array.from(fringe) };
  }
}
