/**
 * A limit on a total, for work whose parts are each within their own limits. Work is counted and never timed, so a
 * refusal is the same on any machine. Work that is refused costs nothing, so one costly item cannot use up the rest.
 */
export class WorkBudget {
  #left: number;
  #refusals = 0;

  /** `onExceeded` is called once, at the first refusal. */
  constructor(limit: number, readonly onExceeded?: () => void) {
    this.#left = limit;
  }

  get refusals(): number {
    return this.#refusals;
  }

  /** Lets the total grow with the input, so that ordinary work never reaches the limit. */
  grant(amount: number): void {
    this.#left += amount;
  }

  /** True if work of this size may be done. */
  spend(amount: number): boolean {
    const isAffordable = amount <= this.#left;
    if (isAffordable) this.#left -= amount;
    else if (this.#refusals++ === 0) this.onExceeded?.();
    return isAffordable;
  }
}

/** Gives a test that passes `limit` times for each key. */
export function timesEach(limit: number): (key: string) => boolean {
  const counts = new Map<string, number>();
  return (key) => {
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count <= limit;
  };
}
