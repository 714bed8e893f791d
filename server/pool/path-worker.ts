// A worker thread's entry point. An exception here ends the thread, and the pool replaces it.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { CURRENT_REQUEST, PULSE, type RequestBatch } from "./messages.js";
import { packAnswers, unpackRequests, type WireAnswer } from "./packing.js";
import { Replicas } from "./replicas.js";
import { Scheduler, SLICE_MS } from "./scheduler.js";
import { SearchTask, type TaskHost } from "./search-task.js";

const port = parentPort as MessagePort;
const vitals: Int32Array = workerData.vitals;
const replicas = new Replicas();
const scheduler = new Scheduler();
const tasks = new Map<number, SearchTask>();
let answers: WireAnswer[] = [];
let awake = false;

const host: TaskHost = {
  replicas,
  working: (id) => Atomics.store(vitals, CURRENT_REQUEST, id),
  answer(answer) {
    tasks.delete(answer.id);
    answers.push(answer);
  },
};

function receive({ cancelled, forgottenGrids, grids, requests }: RequestBatch): void {
  for (const id of cancelled) {
    tasks.get(id)?.cancel();
    tasks.delete(id);
  }
  for (const id of forgottenGrids) replicas.forget(id);
  for (const message of grids) replicas.apply(message);
  for (const request of unpackRequests(requests)) {
    const task = new SearchTask(request, host);
    tasks.set(request.id, task);
    scheduler.add(task);
  }
  if (!awake) setImmediate(work);
  awake = true;
}

function endSlice(): void {
  Atomics.store(vitals, CURRENT_REQUEST, 0);
  Atomics.add(vitals, PULSE, 1);
  if (answers.length === 0) return;
  const packed = packAnswers(answers);
  answers = [];
  // Copied: once a buffer has been transferred, V8 checks for that at every use of any typed array on the thread.
  port.postMessage(packed);
}

/** One round, after which the event loop delivers new requests. Answers leave before any table is mended. */
function work(): void {
  if (scheduler.idle) awake = replicas.improve();
  scheduler.runFresh();
  endSlice();
  scheduler.runLong();
  endSlice();
  if (!scheduler.idle) replicas.spend(performance.now() + SLICE_MS);
  if (awake) setImmediate(work);
}

port.on("message", receive);
endSlice();
