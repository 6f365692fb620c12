import { messageOf } from '../../base/errors.ts';
import { assign } from '../../base/record.ts';

export interface Loading<Value> {
  value?: Value;
  error?: string;
  done: boolean;
}

/** Loads each thing when a view first asks for it, and keeps those asked for most lately. */
export class Cache {
  readonly #entries = new Map<string, Loading<unknown>>();

  constructor(
    readonly most: number,
    readonly onLoaded: () => void,
  ) {}

  get<Value>(key: string, load: () => Value | Promise<Value>): Loading<Value> {
    const entry = this.#entries.get(key) ?? this.#start(load);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (this.#entries.size > this.most) this.#entries.delete(this.#entries.keys().next().value as string);
    return entry as Loading<Value>;
  }

  clear(): void {
    this.#entries.clear();
  }

  #start(load: () => unknown): Loading<unknown> {
    let value: unknown;
    try {
      value = load();
    } catch (error) {
      return { error: messageOf(error), done: true };
    }
    if (!(value instanceof Promise)) return { value, done: true };
    const entry: Loading<unknown> = { done: false };
    value
      .then(
        (value) => assign(entry, { value, done: true }),
        (error) => assign(entry, { error: messageOf(error), done: true }),
      )
      .then(this.onLoaded);
    return entry;
  }
}
