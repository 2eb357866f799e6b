// The search thread in Node.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { initSync, Session } from "../build/spielmann";
import { serve } from "./host";

initSync({ module: readFileSync(join(__dirname, "spielmann.wasm")) });
const session = new Session();
const carryOut = serve(
  (line) => session.execute(line),
  (answer) => parentPort?.postMessage(answer),
);
parentPort?.on("message", carryOut);
