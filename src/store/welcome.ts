// The screen before the dashboard: one offer, with yes and no.

import { createStore, type StoreApi } from 'zustand/vanilla';
import { lastCall } from '../base/last-call.ts';
import type { Offer } from '../base/offer.ts';
import { fit, type Line, linesOf, wrap } from '../base/styled/lines.ts';
import { accent, bold, dim, warn } from '../base/styled/style.ts';
import { plural } from '../base/text.ts';
import { keyHint } from './frame/footer.ts';
import type { Screen } from './frame/screen.ts';
import type { Input } from './keys/key.ts';
import { pointed } from './panes/list.ts';
import { clamp, inside, type Size, snug } from './panes/pane.ts';
import { MARK } from './parts/marks.ts';

interface Welcome {
  offer: Offer;
  size: Size;
  /** Whether the pointer is on yes. */
  yes: boolean;
  /** The first row shown of a text that does not fit. */
  top: number;
}

export type WelcomeStore = StoreApi<Welcome>;

const MOST_WIDTH = 100;
const ROWS_AROUND = 4;
const CHOICE_ROWS = 4;

export const createWelcome = (offer: Offer, size: Size): WelcomeStore =>
  createStore(() => ({ offer, size, yes: !offer.wary, top: 0 }));

/** The answer, if this input gives one. */
export function answerOf({ getState, setState }: WelcomeStore, input: Input): 'yes' | 'no' | 'quit' | undefined {
  const key = 'key' in input ? input.key : '';
  if (['up', 'k', 'down', 'j'].includes(key)) setState({ yes: key === 'up' || key === 'k' });
  if (key === 'pgup' || key === 'pgdn') {
    const { top, height, last } = pageOf(getState());
    setState({ top: clamp(top + (key === 'pgup' ? -height : height), 0, last) });
  }
  if (key === 'enter') return getState().yes ? 'yes' : 'no';
  return ['q', 'esc', 'ctrl+c'].includes(key) ? 'quit' : undefined;
}

export const welcomeScreen = lastCall((welcome: Welcome): Screen => {
  const { offer, size, yes } = welcome;
  const { about, top, height, last, width } = pageOf(welcome);
  const more = top < last ? warn(`  ${plural(last - top, 'more line')}: pgdn shows them`) : '';
  const choices = [more, pointed(offer.action, yes), pointed(offer.otherwise ?? 'Quit', !yes), ''];
  const rows = [...about.slice(top, top + height), ...choices];
  const name = [' ', bold(accent('pitwall')), dim('  supervises coding agents, and lands only what it has proved')];
  return {
    width: size.width,
    top: [fit(name, size.width), ''],
    body: { id: 'offer', title: offer.title, tone: 'accent', ...snug(rows, width) },
    bottom: [fit([keyHint('enter', 'choose'), keyHint('↑↓', 'move'), keyHint('q', 'quit')], size.width)],
  };
});

function pageOf({ offer: { text, facts = [], notes = [] }, size, top }: Welcome) {
  const width = Math.min(size.width, MOST_WIDTH);
  const room = inside({ width, height: size.height - ROWS_AROUND });
  const sections: Line[][] = [
    [text],
    facts.map(([name, value]) => ({ lead: dim(`  ${name.padEnd(10)}`), body: value })),
    ...notes.map((note) => linesOf(note).map((body, row) => ({ lead: row ? '  ' : [MARK.waiting, ' '], body }))),
  ];
  const about = sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ['', ...lines.flatMap((line) => wrap(line, room.width))]);
  const height = Math.max(0, room.height - CHOICE_ROWS);
  const last = Math.max(0, about.length - height);
  return { about, width, height, last, top: Math.min(top, last) };
}
