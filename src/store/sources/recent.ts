/** The end of a list that grows without limit. */
export class Recent<Item> {
  readonly items: Item[] = [];
  dropped = 0;
  readonly #weights: number[] = [];
  #weight = 0;

  constructor(readonly most: number) {}

  get count(): number {
    return this.dropped + this.items.length;
  }

  snapshot(): { items: readonly Item[]; dropped: number } {
    return { items: [...this.items], dropped: this.dropped };
  }

  /** A large item may count as several. */
  push(item: Item, weight = 1): void {
    this.items.push(item);
    this.#weights.push(weight);
    this.#weight += weight;
    // In batches, since each removal moves the whole array.
    if (this.#weight < this.most * 1.25) return;
    let old = 0;
    while (this.#weight > this.most) this.#weight -= this.#weights[old++] ?? 0;
    this.#weights.splice(0, old);
    this.dropped += this.items.splice(0, old).length;
  }

  pop(): void {
    this.items.pop();
    this.#weight -= this.#weights.pop() ?? 0;
  }

  /** By its place among all that were ever pushed. */
  replace(place: number, item: Item): void {
    if (place >= this.dropped) this.items[place - this.dropped] = item;
  }
}
