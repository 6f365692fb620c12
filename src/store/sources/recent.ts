/** The end of a list that grows without limit. */
export class Recent<Item> {
  readonly items: Item[] = [];
  dropped = 0;

  constructor(readonly most: number) {}

  get count(): number {
    return this.dropped + this.items.length;
  }

  push(item: Item): void {
    this.items.push(item);
    // In batches, since each removal moves the whole array.
    if (this.items.length >= this.most * 1.25)
      this.dropped += this.items.splice(0, this.items.length - this.most).length;
  }

  /** By its place among all that were ever pushed. */
  replace(place: number, item: Item): void {
    if (place >= this.dropped) this.items[place - this.dropped] = item;
  }
}
