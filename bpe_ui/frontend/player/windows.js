// Windows of steps, fetched one at a time and only where they are still wanted.

const KEPT_WINDOWS = 24;

/** @template Content */
export class Windows {
  /** @type {Map<number, Content>} */
  #held = new Map();
  /** @type {number[]} */
  #wanted = [];
  #isBusy = false;

  /**
   * @param {(number: number) => Promise<Content>} load
   * @param {() => void} onArrival
   * @param {(error: any) => void} onFailure
   */
  constructor(load, onArrival, onFailure) {
    this.load = load;
    this.onArrival = onArrival;
    this.onFailure = onFailure;
  }

  /** @param {number} number */
  get(number) {
    return this.#held.get(number);
  }

  /**
   * Replaces what was wanted before, so dragging the slider does not pile up requests.
   * @param {number[]} numbers In order of urgency.
   */
  want(numbers) {
    this.#wanted = numbers;
    void this.#loadNext();
  }

  async #loadNext() {
    const next = this.#wanted.find((number) => !this.#held.has(number));
    if (this.#isBusy || next === undefined) return;
    this.#isBusy = true;
    try {
      this.#held.set(next, await this.load(next));
    } catch (error) {
      this.onFailure(error);
      return;
    } finally {
      this.#isBusy = false;
    }
    if (this.#held.size > KEPT_WINDOWS) this.#dropOldest();
    this.onArrival();
    void this.#loadNext();
  }

  #dropOldest() {
    // A Map lists its keys in the order in which they arrived.
    const spare = [...this.#held.keys()].find((number) => !this.#wanted.includes(number));
    if (spare !== undefined) this.#held.delete(spare);
  }
}
