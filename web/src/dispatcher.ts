// Takes commands while the search thread is busy. It does what src/uci/server.rs does natively:
// `stop`, `ponderhit`, `isready` and `quit` never wait behind a search.

import type { Answer, Order } from "./host";
import { newSignal, raise } from "./signal";

const LIMITS = /\s(depth|nodes|mate|movetime|wtime|btime|perft)\b/i;

interface Job extends Order {
  isSearch: boolean;
  /** What must come before its `bestmove` may be sent. */
  awaitsStop: boolean;
  awaitsPonderHit: boolean;
}

function awaits(job: Job): boolean {
  return job.awaitsStop || job.awaitsPonderHit;
}

export class Dispatcher {
  /** Running or waiting, oldest first. */
  private jobs: Job[] = [];
  /** A search that has ended before it was asked to, and its `bestmove`. */
  private held?: { job: Job; line: string };

  constructor(
    private order: (order: Order) => void,
    private say: (line: string) => void,
    private quit: () => void,
  ) {}

  /** Whether anything is left that will end by itself. */
  get isBusy(): boolean {
    return this.jobs.length > 0;
  }

  accept(text: unknown): void {
    for (const line of String(text).split(/\r?\n/)) {
      const word = line.trim().split(/\s/, 1)[0].toLowerCase();
      if (word === "quit") this.quit();
      else if (word === "stop") this.stop(this.unanswered());
      else if (word === "ponderhit") this.ponderHit();
      else if (word === "isready" && this.unanswered().some((job) => job.isSearch)) {
        this.say("readyok");
      } else this.passOn(word, line);
    }
  }

  /** Stops the searches that nothing else would end. */
  stopEndless(): void {
    this.stop(this.unanswered().filter(awaits));
  }

  hear(answer: Answer): void {
    const job = this.jobs[0];
    if (answer === null) {
      this.jobs.shift();
      // Raising a signal also frees it.
      for (const signal of [job.stop, job.ponderHit]) if (signal) raise(signal);
      return;
    }
    for (const line of answer.replace(/\n$/, "").split("\n")) {
      const isLast = line.startsWith("bestmove");
      if (isLast && awaits(job)) this.held = { job, line };
      else {
        job.isSearch &&= !isLast;
        this.say(line);
      }
    }
  }

  private unanswered(): Job[] {
    return this.held ? [this.held.job, ...this.jobs] : this.jobs;
  }

  private passOn(word: string, line: string): void {
    const isSearch = word === "go" && !/\sperft\b/i.test(line);
    const isLong = ["go", "perft", "bench", "genfens"].includes(word);
    const ponders = isSearch && /\sponder\b/i.test(line);
    const awaitsStop = isSearch && (/\sinfinite\b/i.test(line) || !LIMITS.test(line));
    if (isLong) this.stopEndless();
    const order = {
      line,
      stop: isLong ? newSignal() : undefined,
      ponderHit: ponders ? newSignal() : undefined,
    };
    this.jobs.push({ ...order, isSearch, awaitsStop, awaitsPonderHit: ponders });
    this.order(order);
  }

  private stop(jobs: Job[]): void {
    for (const job of jobs) {
      job.awaitsStop = job.awaitsPonderHit = false;
      if (job.stop) raise(job.stop);
    }
    this.release();
  }

  private ponderHit(): void {
    for (const job of this.unanswered()) {
      job.awaitsPonderHit = false;
      if (job.ponderHit) raise(job.ponderHit);
    }
    this.release();
  }

  private release(): void {
    if (!this.held || awaits(this.held.job)) return;
    const { job, line } = this.held;
    [this.held, job.isSearch] = [undefined, false];
    this.say(line);
  }
}
