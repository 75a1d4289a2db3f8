/** Runs `task` one at a time. Requests made during a run share the next, so each is met by a run that follows it. */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      return task();
    });
    running = next.catch(ignore);
    return next;
  };
}

/** As `coalesce`, with a rest after each run, so that a flood of requests costs few runs. Failures are ignored. */
export function paced(restMs: number, task: () => Promise<void>): () => void {
  const run = coalesce(async () => {
    await task().catch(ignore);
    await new Promise((resolve) => setTimeout(resolve, restMs));
  });
  return () => void run();
}

/** Runs tasks in the order in which they were given, each after the last has ended. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(ignore);
    return result;
  }
}

/** For a refresh in the background: it fails when the server is lost, and is repeated when that is back. */
export function ignore(): void {}

/** A map of the few values that were used last. */
export class RecentCache<Value> {
  readonly #values = new Map<string, Promise<Value>>();

  constructor(
    private readonly capacity: number,
    private readonly load: (key: string) => Promise<Value>,
  ) {}

  /** A failure is not kept. */
  get(key: string): Promise<Value> {
    const value = this.#values.get(key) ?? this.load(key);
    this.#values.delete(key);
    this.#values.set(key, value);
    value.catch(() => this.#values.delete(key));
    const [oldest] = this.#values.keys();
    if (this.#values.size > this.capacity) this.#values.delete(oldest);
    return value;
  }

  clear(): void {
    this.#values.clear();
  }
}
