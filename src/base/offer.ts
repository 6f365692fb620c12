/** A yes or no that is asked before there is a project to keep a question in. */
export interface Offer {
  title: string;
  text: string;
  facts?: OfferFact[];
  /** What the Human should know or mend, whatever they answer. */
  notes?: string[];
  /** What a yes does, as an order. */
  action: string;
  /** Enter alone means no. */
  wary?: boolean;
  /** What a no does on the screen, if it does not quit. */
  otherwise?: string;
}

export type OfferFact = [name: string, value: string];

/** Gives nothing if the Human leaves without an answer. */
export type Confirm = (offer: Offer) => Promise<boolean | undefined>;
