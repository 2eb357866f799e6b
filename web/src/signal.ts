// A flag that one thread raises and a busy one can read, which a message could not reach.
//
// Shared memory needs special server headers. Without it the flag is a blob URL, raised by
// revoking it, and read by a synchronous request that never leaves the browser.

export type Signal = Int32Array | string;

export function newSignal(): Signal {
  return typeof SharedArrayBuffer === "undefined"
    ? URL.createObjectURL(new Blob())
    : new Int32Array(new SharedArrayBuffer(4));
}

export function raise(signal: Signal): void {
  if (typeof signal === "string") URL.revokeObjectURL(signal);
  else Atomics.store(signal, 0, 1);
}

export function isRaised(signal: Signal): boolean {
  if (typeof signal !== "string") return Atomics.load(signal, 0) === 1;
  const request = new XMLHttpRequest();
  try {
    request.open("GET", signal, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}
