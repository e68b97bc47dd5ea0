import { errorCode } from "./system_error.ts";

/** Repeats a read or write while its pipe is not ready. A parent may hand over a non-blocking descriptor. */
export function retryWhileBusy(transfer: () => number): number {
  while (true) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== "EAGAIN" && errorCode(error) !== "EINTR") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
