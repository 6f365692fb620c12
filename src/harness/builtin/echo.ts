// A small model may fall into writing the same thing until its window is full, or for ever where the server slides it.

/** A file may repeat itself with better reason than prose does, and so may prose that counts. */
const LEAST_LENGTH = { prose: 1000, counting: 4000, call: 4000 };
const LEAST_TIMES = 4;
const LONGEST_UNIT = 1000;
/** What comes in fewer pieces than this is not worth cutting short. */
const LOOK_EVERY = 25;

/** Watches one reply as it streams. */
export class Echo {
  #written = '';
  #pieces = 0;

  /** Gives the length of the needless repeats, once the reply ends in enough of them. */
  hear(piece: string, kind: 'prose' | 'call'): number | undefined {
    this.#written = (this.#written + piece).slice(-2 * LEAST_TIMES * LONGEST_UNIT);
    if (++this.#pieces % LOOK_EVERY > 0) return undefined;
    const exact = repeatsAtEnd(this.#written, LEAST_LENGTH[kind]);
    return exact || kind === 'call' ? exact : repeatsAtEnd(this.#written.replace(/\d/g, '0'), LEAST_LENGTH.counting);
  }
}

function repeatsAtEnd(text: string, leastLength: number): number | undefined {
  for (let unit = 1; unit <= LONGEST_UNIT; unit++) {
    let repeated = 0;
    for (let at = text.length - 1; at >= unit && text[at] === text[at - unit]; at--) repeated++;
    if (repeated + unit >= Math.max(leastLength, unit * LEAST_TIMES)) return repeated;
  }
  return undefined;
}
