/** A yes or no that is asked before there is a project to keep a question in. */
export interface Offer {
  title: string;
  text: string;
  facts?: OfferFact[];
  /** What the user should know or mend, whatever they answer. */
  notes?: string[];
  /** What a yes does, as an order. */
  action: string;
  /** Enter alone means no, or another edit if there can be one. */
  wary?: boolean;
  /** What a no does on the screen, if it does not quit. */
  otherwise?: string;
  /** Lets the user change what is offered, and gives the offer that follows. */
  edit?(open: OpenEditor): Promise<Offer>;
}

/** Resolves with the editor's exit status. */
export type OpenEditor = (file: string) => Promise<number>;

export type OfferAnswer = boolean | 'edit' | undefined;

/** Asks again after each edit. */
export async function settleOffer(
  offer: Offer,
  ask: (offer: Offer) => Promise<OfferAnswer>,
  open: OpenEditor,
): Promise<boolean | undefined> {
  const answer = await ask(offer);
  return answer === 'edit' ? settleOffer((await offer.edit?.(open)) ?? offer, ask, open) : answer;
}

export type OfferFact = [name: string, value: string];

/** Gives nothing if the user leaves without an answer. */
export type Confirm = (offer: Offer) => Promise<boolean | undefined>;
