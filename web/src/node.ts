// The engine in Node, with the methods of the Web Worker.

import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { Dispatcher } from "./dispatcher";

/** The part of a Web Worker that the engine uses. `new Worker("spielmann.js")` is one too. */
export interface EngineWorker {
  /** Sends one or more UCI lines. */
  postMessage(lines: string): void;
  /** Gets the engine's lines, one at a time. */
  onmessage: ((event: { data: string }) => void) | null;
  /** Ends the engine, as `quit` does. */
  terminate(): void;
}

/** An engine in a thread of its own. */
export interface NodeEngine extends EngineWorker {
  /** Stops any endless search, lets all other work finish, and then ends the engine. */
  close(): void;
}

/** Starts an engine. It keeps the process alive until it is ended. */
export function createEngine(): NodeEngine {
  const thread = new Worker(join(__dirname, "thread.js"));
  let isClosing = false;
  const terminate = () => void thread.terminate();
  const endIfDone = () => isClosing && !dispatcher.isBusy && terminate();
  const dispatcher: Dispatcher = new Dispatcher(
    (order) => thread.postMessage(order),
    // A Web Worker never answers before `postMessage` has returned.
    (data) => queueMicrotask(() => engine.onmessage?.({ data })),
    terminate,
  );
  const engine: NodeEngine = {
    postMessage: (lines) => dispatcher.accept(lines),
    onmessage: null,
    terminate,
    close: () => {
      isClosing = true;
      dispatcher.stopEndless();
      endIfDone();
    },
  };
  thread.on("message", (answer) => {
    dispatcher.hear(answer);
    endIfDone();
  });
  return engine;
}
