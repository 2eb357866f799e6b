#!/usr/bin/env node
// UCI on standard input and output, for match runners.

import { createInterface } from "node:readline";
import { createEngine } from "./node";

const engine = createEngine();
engine.onmessage = ({ data }) => console.log(data);
createInterface({ input: process.stdin })
  .on("line", (line) => (/^\s*quit\b/i.test(line) ? process.exit() : engine.postMessage(line)))
  .on("close", () => engine.close());
