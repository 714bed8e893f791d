import { createHistogram } from "node:perf_hooks";

/** In milliseconds; null where nothing was measured. */
export type Percentiles = Record<"p50" | "p90" | "p99" | "max", number | null>;

const STEPS_IN_A_MS = 1000;
const LONGEST_MS = 86_400_000;

export const rounded = (value: number, decimals = 0): number => Number(value.toFixed(decimals));

/** 0 for no values. */
export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** Times to three significant figures, in constant memory however long a run is. */
export class Distribution {
  private readonly histogram = createHistogram({ highest: LONGEST_MS * STEPS_IN_A_MS });

  /** 0 if nothing was measured. */
  get p99(): number {
    return this.percentiles().p99 ?? 0;
  }

  add(ms: number): void {
    this.histogram.record(Math.max(1, Math.round(ms * STEPS_IN_A_MS)));
  }

  clear(): void {
    this.histogram.reset();
  }

  percentiles(): Percentiles {
    const at = (percent: number): number | null =>
      this.histogram.count === 0 ? null : rounded(this.histogram.percentile(percent) / STEPS_IN_A_MS, 3);
    return { p50: at(50), p90: at(90), p99: at(99), max: at(100) };
  }
}
