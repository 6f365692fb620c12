import type { Action, Change, Dashboard, State } from '../state.ts';
import { closed, type Form, type Option, open, typedText } from './dialog.ts';

/** Tells whether the words were taken. */
export type Send = (dashboard: Dashboard, text: string) => Promise<boolean> | boolean;

export type Choice = Omit<Option, 'run'> & { send: Send };

interface Composer extends Omit<Form, 'options' | 'submit'> {
  /** Its draft is kept under this. */
  name: string;
  /** What to do with the words: one thing, or one of several. */
  send: Send | Choice[];
}

/** A form for the Human's own words, which are there again after Esc or a refusal. */
export function compose(state: State, { name, send, ...form }: Composer): Change {
  const keep = ({ setState }: Dashboard, text?: string) =>
    setState(({ drafts }) => ({ drafts: { ...drafts, [name]: text } }));
  const sending = (send: Send) => async (dashboard: Dashboard, text: string) => {
    keep(dashboard);
    if (!(await send(dashboard, text))) keep(dashboard, text);
  };
  const putAside: Action = (dashboard, state) => {
    keep(dashboard, typedText(state));
    dashboard.setState(closed);
  };
  return open({
    ...form,
    input: form.input && { ...form.input, text: (state.drafts[name] ?? '') + (form.input.text ?? '') },
    keys: { esc: putAside, 'ctrl+c': putAside, ...form.keys },
    ...(Array.isArray(send)
      ? { options: () => send.map((option) => ({ ...option, run: sending(option.send) })) }
      : { submit: (dashboard, text) => (text ? sending(send)(dashboard, text) : keep(dashboard)) }),
  });
}
