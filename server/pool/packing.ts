// Requests and answers cross between threads as runs of numbers, many to a message: cloning an object for each
// would cost a good part of a typical search.
import type { Query } from "../search/queries.js";
import type { Answer } from "../search/results.js";

export type Work = Query | { kind: "prepare"; size: number };

export interface WireRequest {
  id: number;
  gridId: number;
  room: number;
  player: number;
  /** How long it may wait in the worker before it is begun. */
  maxWaitMs: number;
  work: Work;
}

export interface PackedRequests {
  numbers: Float64Array;
  /** Work other than plain routes, which is rarer and goes as it is. */
  others: Work[];
}

export interface WireAnswer {
  id: number;
  gridVersion: number;
  searchMs: number;
  answer: Answer;
}

export interface PackedAnswers {
  /** For each answer: its id, grid version, search time and length. */
  headers: Float64Array;
  bodies: Int32Array;
}

/** The search time of a request that waited too long. */
export const NOT_BEGUN = -1;

const NOT_ROUTES = -1;

export function packRequests(requests: WireRequest[]): PackedRequests {
  const numbers: number[] = [];
  const others: Work[] = [];
  for (const { id, gridId, room, player, maxWaitMs, work } of requests) {
    numbers.push(id, gridId, room, player, maxWaitMs);
    if (work.kind === "routes" && !work.ends && work.maxCost === undefined) {
      numbers.push(work.starts.length, work.goal.x, work.goal.y, work.size, work.range, Number(work.partial));
      for (const start of work.starts) numbers.push(start);
    } else {
      numbers.push(NOT_ROUTES);
      others.push(work);
    }
  }
  return { numbers: new Float64Array(numbers), others };
}

export function* unpackRequests({ numbers, others }: PackedRequests): Generator<WireRequest> {
  let offset = 0;
  let nextOther = 0;
  // `| 0` lets the engine keep whole numbers as integers, which the searches index with.
  const whole = (): number => numbers[offset++] | 0;
  const readWork = (): Work => {
    const count = whole();
    if (count === NOT_ROUTES) return others[nextOther++];
    const goal = { x: whole(), y: whole() };
    const size = whole();
    const range = numbers[offset++];
    const partial = whole() === 1;
    const starts = new Int32Array(count);
    for (let i = 0; i < count; i++) starts[i] = whole();
    return { kind: "routes", starts, goal, size, range, partial };
  };
  while (offset < numbers.length) {
    yield {
      id: whole(),
      gridId: whole(),
      room: whole(),
      player: whole(),
      maxWaitMs: numbers[offset++],
      work: readWork(),
    };
  }
}

export function packAnswers(answers: WireAnswer[]): PackedAnswers {
  const headers: number[] = [];
  const bodies = new Int32Array(answers.reduce((sum, { answer }) => sum + answer.length, 0));
  let offset = 0;
  for (const { id, gridVersion, searchMs, answer } of answers) {
    headers.push(id, gridVersion, searchMs, answer.length);
    bodies.set(answer, offset);
    offset += answer.length;
  }
  return { headers: new Float64Array(headers), bodies };
}

export function* unpackAnswers({ headers, bodies }: PackedAnswers): Generator<WireAnswer> {
  for (let header = 0, offset = 0; header < headers.length; header += 4) {
    const answer = bodies.subarray(offset, offset + headers[header + 3]);
    offset += answer.length;
    yield { id: headers[header], gridVersion: headers[header + 1], searchMs: headers[header + 2], answer };
  }
}
