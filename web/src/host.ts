// What the WebAssembly module asks of its thread. src/uci/web.rs imports `print` and `poll`.

import { isRaised, type Signal } from "./signal";

/** A command on its way to the search thread. Only long work has signals. */
export interface Order {
  line: string;
  stop?: Signal;
  ponderHit?: Signal;
}

/** From the search thread: the engine's lines, or `null` when an order has been carried out. */
export type Answer = string | null;

/** Looking at a signal may take a millisecond. */
const POLL_MILLISECONDS = 20;

let send: (answer: Answer) => void;
let current: Order;
let nextPoll = 0;

/** Returns the search thread's handler for orders. */
export function serve(
  execute: (line: string) => void,
  sender: (answer: Answer) => void,
): (order: Order) => void {
  send = sender;
  return (order) => {
    [current, nextPoll] = [order, 0];
    execute(order.line);
    send(null);
  };
}

export function print(lines: string): void {
  send(lines);
}

/** 1 for `stop`, 2 for `ponderhit`, and otherwise 0. */
export function poll(): number {
  const now = performance.now();
  if (now < nextPoll) return 0;
  nextPoll = now + POLL_MILLISECONDS;
  if (current.stop && isRaised(current.stop)) return 1;
  if (!current.ponderHit || !isRaised(current.ponderHit)) return 0;
  current.ponderHit = undefined;
  return 2;
}
