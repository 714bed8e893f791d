import type { PhaseReport, Report, TimelinePoint } from "./report.js";
import { figure } from "./tables.js";

export interface Plot {
  title: string;
  /** What a value is divided by, to match the unit in the title. */
  scale?: number;
  lines: Partial<Record<keyof TimelinePoint, string>>;
}

/** About a phone's width, so that its text is never scaled down. */
const [WIDTH, HEIGHT] = [340, 180];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 326, 10, 156];
const MAX_POINTS_WITH_DOTS = 60;

/** Round marks from 0 that reach `most`: about five of them. */
function axisMarks(most: number): number[] {
  const rough = (most || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => index * step);
}

/** A line chart over time, as an HTML figure holding SVG. Empty if there is nothing to show. */
export function drawPlot({ title, scale = 1, lines }: Plot, { timeline, phases }: Report): string {
  const series = Object.entries(lines).map(([field, label]) => ({
    label,
    points: timeline.flatMap((point) => {
      const value = point[field as keyof TimelinePoint];
      return value === null ? [] : { seconds: point.seconds, value: value / scale };
    }),
  }));
  const everyPoint = series.flatMap(({ points }) => points);
  if (everyPoint.length === 0) return "";

  const lastSecond = timeline[timeline.length - 1].seconds;
  const valueMarks = axisMarks(everyPoint.reduce((most, { value }) => Math.max(most, value), 0));
  const xOf = (seconds: number): string => (LEFT + ((RIGHT - LEFT) * seconds) / lastSecond).toFixed(1);
  const yOf = (value: number): string =>
    (BOTTOM - ((BOTTOM - TOP) * value) / Math.max(...valueMarks)).toFixed(1);

  const shade = ({ name, startSeconds, seconds }: PhaseReport): string => {
    const [from, to] = [startSeconds, startSeconds + seconds].map((at) => xOf(Math.min(at, lastSecond)));
    return `<path class="behind" d="M${from} ${TOP}H${to}V${BOTTOM}H${from}"><title>${name}: did not keep up</title></path>`;
  };
  const axes = [
    ...(phases.length > 1 ? phases.filter(({ passed }) => passed === false).map(shade) : []),
    ...valueMarks.map(
      (value) =>
        `<path class="rule" d="M${LEFT} ${yOf(value)}H${RIGHT}"/>` +
        `<text x="${LEFT - 6}" y="${yOf(value)}" dy="4" text-anchor="end">${figure(value)}</text>`,
    ),
    ...axisMarks(lastSecond)
      .filter((seconds) => seconds <= lastSecond)
      .map(
        (seconds) =>
          `<text x="${xOf(seconds)}" y="${HEIGHT - 6}" text-anchor="middle">${figure(seconds)} s</text>`,
      ),
  ];
  const curves = series.map(({ label, points }, index) => {
    const corners = points.map(({ seconds, value }) => `${xOf(seconds)},${yOf(value)}`);
    const dots = (points.length > MAX_POINTS_WITH_DOTS ? [] : points).map(
      ({ seconds, value }) =>
        `<circle cx="${xOf(seconds)}" cy="${yOf(value)}" r="2.5"><title>${label}: ${figure(value)}</title></circle>`,
    );
    return `<g class="series-${index}"><polyline points="${corners.join(" ")}"/>${dots.join("")}</g>`;
  });
  const legend = series.map(({ label }, index) => `<span class="series-${index}">${label}</span>`);
  return `<figure><figcaption><b>${title}</b> ${legend.join(" ")}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${axes.join("")}${curves.join("")}</svg></figure>`;
}
