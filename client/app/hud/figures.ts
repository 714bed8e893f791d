import type { RoomStats } from "../../index.js";
import type { Connection } from "../session/connection.js";
import { appendUntil, byId, element, setText, svgPath } from "./dom.js";

const PLOTTED_REPORTS = 30;
const PLOT_HEIGHT = 10;

interface Figure {
  label: string;
  unit: string;
  help: string;
  /** The top of the plot is at least this, so that an idle server looks idle. */
  leastTop: number;
  /** Undefined if there was nothing to measure: the number stays, and the plot shows a gap. */
  read(stats: RoomStats, latenciesMs: number[]): number | undefined;
}

const median = (values: number[]): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1];
const perSecond = (count: number, { intervalMs }: RoomStats): number => (count * 1000) / intervalMs;

const FIGURES: Figure[] = [
  {
    label: "Tick",
    unit: "ms",
    help: "The median length of the server's ticks",
    leastTop: 5,
    read: (stats) => median(stats.tickMs),
  },
  {
    label: "Paths",
    unit: "/s",
    help: "Searches finished for this room; under fog, for you",
    leastTop: 10,
    read: (stats) => perSecond(stats.paths, stats),
  },
  {
    label: "Queue",
    unit: "",
    help: "Searches waiting for a worker",
    leastTop: 10,
    read: (stats) => stats.queueDepth,
  },
  {
    label: "Latency",
    unit: "ms",
    help: "From your latest orders to their answers",
    leastTop: 100,
    read: (_, latenciesMs) => median(latenciesMs),
  },
  {
    label: "Traffic",
    unit: "kB/s",
    help: "What the server sends to you",
    leastTop: 10,
    read: (stats) => perSecond(stats.bytesSent, stats) / 1000,
  },
];

/** Shows the room's report of each second as numbers and small plots. */
export function mountFigures(
  { room, nav }: Connection,
  latenciesMs: number[] | undefined,
  signal: AbortSignal,
): void {
  byId("no-figures").hidden = nav.rules.stats;
  if (!nav.rules.stats) return;
  // An onlooker gives no orders to time, and under fog the queue is a secret.
  const isQueueSecret = nav.rules.fog && (latenciesMs || !room.state?.inspect);
  const figures = FIGURES.filter(({ label }) =>
    label === "Latency" ? latenciesMs : label !== "Queue" || !isQueueSecret,
  );
  const plots = figures.map((figure) => mountPlot(figure, signal));
  const stopListening = room.onMessage("nav:stats", (stats: RoomStats) => {
    const latest = latenciesMs?.splice(0) ?? [];
    for (const [index, figure] of figures.entries()) plots[index](figure.read(stats, latest));
  });
  signal.addEventListener("abort", stopListening);
  const watch = (): void => room.send("nav:watch-stats", { enabled: true });
  nav.on("status", (status) => status === "connected" && watch());
  watch();
}

function mountPlot(
  { label, unit, help, leastTop }: Figure,
  signal: AbortSignal,
): (value: number | undefined) => void {
  const { svg, path } = svgPath("plot", `0 0 ${PLOTTED_REPORTS - 1} ${PLOT_HEIGHT}`);
  svg.setAttribute("preserveAspectRatio", "none");
  const number = element("b", "", "–");
  const row = element(
    "li",
    "figure",
    element("span", "", label),
    svg,
    element("span", "value", number, ` ${unit}`),
  );
  row.title = help;
  appendUntil(signal, byId("figures"), row);

  const history: number[] = [];
  return (value) => {
    if (history.push(value ?? 0) > PLOTTED_REPORTS) history.shift();
    if (value !== undefined)
      setText(number, value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 }));
    const top = Math.max(leastTop, ...history);
    const left = PLOTTED_REPORTS - history.length;
    const line = history.map((past, index) => `${left + index} ${PLOT_HEIGHT * (1 - past / top)}`);
    path.setAttribute("d", `M${left} ${PLOT_HEIGHT}L${line.join(" ")}V${PLOT_HEIGHT}`);
  };
}
