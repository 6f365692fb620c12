import type { Call } from './toolbox.ts';

/** Notices a model that goes in circles, whether round one call or round several. */
export class Repeats {
  #seen = new Set<string>();
  #sinceNews = new Map<string, number>();

  /** How often this very call has been made since the model last tried something new. */
  count({ name, input }: Call): number {
    const signature = JSON.stringify([name, input]);
    if (!this.#seen.has(signature)) this.#sinceNews.clear();
    this.#seen.add(signature);
    const times = (this.#sinceNews.get(signature) ?? 0) + 1;
    this.#sinceNews.set(signature, times);
    return times;
  }
}
