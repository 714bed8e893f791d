// A report's first line: whether the server kept up, and if not, what limited it.
import { type Phase, SHORTFALLS } from "../measure/phase.js";
import type { Recorder } from "../measure/recorder.js";
import { ADVICE, diagnose } from "./bottleneck.js";
import type { Bottleneck, Finding, Measurements } from "./report.js";
import { figure, percent } from "./tables.js";

const NAMES: Record<Bottleneck, string> = {
  search: "search",
  "main thread": "its main thread",
  cores: "the machine's cores",
  network: "the network",
  generator: "the generator",
  rules: "its own rules",
};

/** What a player would have noticed. */
function symptom({ orders, gauges, shortfall }: Phase): string {
  const { sent, rejected, failed, superseded, lost } = orders.counts;
  if (shortfall === SHORTFALLS.refused)
    return `${percent((rejected + failed) / sent)} of the orders were refused`;
  if (shortfall === SHORTFALLS.superseded)
    return `${percent(superseded / sent)} of the orders were superseded before their paths`;
  if (shortfall === SHORTFALLS.slowTicks) return `ticks fell ${figure(gauges.behindMs / 1000)} s behind`;
  return lost > 0
    ? `${figure(lost)} of ${figure(sent)} orders were lost`
    : `latency p99 was ${figure(orders.latency.p99)} ms`;
}

/** `opening` is given the subject of the sentence, which is not the server if the generator is at fault. */
function explain(
  phase: Phase,
  run: Measurements,
  keptUp: boolean,
  opening: (who: string) => string,
): Finding {
  const diagnosis = diagnose(phase, run.server.workers);
  const begun = `${opening(diagnosis?.limitedBy === "generator" ? "test" : "server")}: ${symptom(phase)}.`;
  if (!diagnosis) return { keptUp, limitedBy: null, text: begun };
  const { limitedBy, evidence } = diagnosis;
  return {
    keptUp,
    limitedBy,
    text: `${begun} Limited by ${NAMES[limitedBy]}: ${evidence}.`,
    advice: ADVICE[limitedBy],
  };
}

function rampFinding(run: Measurements, { phases }: Recorder, highestRate: number): Finding {
  const ceiling = phases.filter(({ shortfall }) => shortfall).at(-1);
  const found = `The server kept up with ${figure(highestRate)} orders a second, confirmed by a steady run`;
  if (!ceiling) return { keptUp: true, limitedBy: null, text: `${found}, and no step failed.` };
  const rate = figure(ceiling.rate);
  return highestRate > 0
    ? explain(ceiling, run, true, () => `${found}. In a step at ${rate}`)
    : explain(ceiling, run, false, (who) => `The ${who} did not keep up even with ${rate} orders a second`);
}

function steadyFinding(run: Measurements, { whole, phases }: Recorder): Finding {
  if (whole.shortfall) {
    const recovered = phases.length > 1 && phases.at(-1)?.shortfall === null ? ", though it recovered" : "";
    return explain(whole, run, false, (who) => `The ${who} did not keep up${recovered}`);
  }
  const { orders, seconds, latencyMs, tickMs } = run;
  const figures = Object.entries({ latency: latencyMs.p99, tick: tickMs.p99 }).flatMap(([name, p99]) =>
    p99 === null ? [] : `, ${name} p99 ${figure(p99)} ms`,
  );
  const kind = run.settings.scenario === "steer" ? "inputs and orders" : "orders";
  const load =
    orders.sent === 0 ? "a load of no orders" : `${figure(orders.sent)} ${kind} in ${figure(seconds)} s`;
  return { keptUp: true, limitedBy: null, text: `The server kept up with ${load}${figures.join("")}.` };
}

/** The recorder's phases must have been judged. */
export function findingOf(
  run: Measurements,
  recorder: Recorder,
  problems: string[],
  wasInterrupted: boolean,
): Finding {
  const { cutShort, clients, ramp, seconds } = run;
  const notUp = (why: string): Finding => ({
    keptUp: false,
    limitedBy: null,
    text: `The server did not keep up: ${why}.`,
  });
  if (cutShort && !wasInterrupted) return notUp(`after ${figure(seconds)} s, ${cutShort}`);
  if (cutShort && ramp) {
    const best = ramp.highestRate > 0 ? `${figure(ramp.highestRate)} orders a second, unconfirmed` : "none";
    const text = `After ${figure(seconds)} s, ${cutShort}. The highest rate so far was ${best}.`;
    return { keptUp: ramp.highestRate > 0, limitedBy: null, text };
  }
  const finding = ramp ? rampFinding(run, recorder, ramp.highestRate) : steadyFinding(run, recorder);
  if (cutShort) return { ...finding, text: `${finding.text} Then ${cutShort}.` };
  if (!finding.keptUp || problems.length === 0) return finding;
  // The load on a server that lost clients was not the one asked for.
  if (clients.failed + clients.dropped > 0)
    return notUp(
      `of its clients, ${figure(clients.failed)} could not join and ${figure(clients.dropped)} were dropped`,
    );
  return { ...finding, text: `${finding.text} But the run failed. ${problems[0]}.` };
}
