// The Web Worker. It starts a second copy of itself to search, and so stays free to listen.

import load, { Session } from "../build/spielmann";
import { Dispatcher } from "./dispatcher";
import { type Answer, type Order, serve } from "./host";
import { isRaised, newSignal, raise } from "./signal";

const SEARCH_THREAD = "spielmann search";

function complain(cause: unknown): void {
  postMessage(`info string ERROR ${String(cause).replace(/\s+/g, " ")}`);
}

function search(): void {
  // As in Stockfish's builds, the address may name the module's file after a "#".
  const file = decodeURIComponent(location.hash.slice(1)) || "spielmann.wasm";
  const ready = load({ module_or_path: new URL(file, location.href) }).then(() => {
    const session = new Session();
    return serve(
      (line) => session.execute(line),
      (answer) => postMessage(answer),
    );
  });
  self.onmessage = ({ data }: MessageEvent<Order>) => {
    // Only a thrown error reaches the other thread.
    ready.then((carryOut) => carryOut(data)).catch(reportError);
  };
}

function listen(): void {
  const thread = new Worker(location.href, { name: SEARCH_THREAD });
  const dispatcher = new Dispatcher(
    (order) => thread.postMessage(order),
    (line) => postMessage(line),
    () => {
      thread.terminate();
      close();
    },
  );
  thread.onmessage = ({ data }: MessageEvent<Answer>) => dispatcher.hear(data);
  thread.onerror = (error) => complain(`the engine cannot run: ${error.message}`);
  self.onmessage = ({ data }: MessageEvent<unknown>) => dispatcher.accept(data);

  const trial = newSignal();
  if (isRaised(trial)) complain("every search will stop at once; allow connect-src blob:");
  raise(trial);
}

if (self.name === SEARCH_THREAD) search();
else listen();
