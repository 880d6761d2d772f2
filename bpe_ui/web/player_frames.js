// Windows of steps, fetched one at a time and only where they are still wanted.

const KEPT_WINDOWS = 24;

class Windows {
  constructor(load, onArrival, onFailure) {
    Object.assign(this, { load, onArrival, onFailure, held: new Map(), wanted: [], busy: false });
  }

  get(number) {
    return this.held.get(number);
  }

  // `numbers` is in order of urgency. It replaces what was wanted before, so scrubbing queues nothing.
  async want(numbers) {
    this.wanted = numbers;
    const next = numbers.find((number) => !this.held.has(number));
    if (this.busy || next === undefined) return;
    this.busy = true;
    try {
      this.held.set(next, await this.load(next));
    } catch (error) {
      return this.onFailure(error);
    } finally {
      this.busy = false;
    }
    const spare = [...this.held.keys()].find((number) => !this.wanted.includes(number));
    if (this.held.size > KEPT_WINDOWS) this.held.delete(spare);
    this.onArrival(next);
    return this.want(this.wanted);
  }
}
