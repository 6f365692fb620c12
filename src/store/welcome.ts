// The screen before there is a project: one offer, with yes and no.

import { createStore, type StoreApi } from 'zustand/vanilla';
import { lastCall } from '../base/last-call.ts';
import type { Offer } from '../base/offer.ts';
import { fit, type Line, linesOf, wrap } from '../base/styled/lines.ts';
import { accent, bold, dim } from '../base/styled/style.ts';
import { keyHint } from './frame/footer.ts';
import type { Screen } from './frame/screen.ts';
import type { Input } from './keys/key.ts';
import { pointed } from './panes/list.ts';
import { inside, type Size, snug } from './panes/pane.ts';
import { MARK } from './parts/marks.ts';

interface Welcome {
  offer: Offer;
  size: Size;
  /** Whether the pointer is on yes. */
  yes: boolean;
}

export type WelcomeStore = StoreApi<Welcome>;

const MOST_WIDTH = 100;
const ROWS_AROUND = 4;

export const createWelcome = (offer: Offer, size: Size): WelcomeStore =>
  createStore(() => ({ offer, size, yes: true as boolean }));

/** The answer, if this input gives one. */
export function answerOf({ getState, setState }: WelcomeStore, input: Input): boolean | undefined {
  const key = 'key' in input ? input.key : '';
  if (['up', 'k', 'down', 'j'].includes(key)) setState({ yes: key === 'up' || key === 'k' });
  if (key === 'enter') return getState().yes;
  return ['q', 'esc', 'ctrl+c'].includes(key) ? false : undefined;
}

export const welcomeScreen = lastCall(({ offer, size, yes }: Welcome): Screen => {
  const { title, text, facts = [], notes = [], action } = offer;
  const frame = { width: Math.min(size.width, MOST_WIDTH), height: size.height - ROWS_AROUND };
  const room = inside(frame);
  const sections: Line[][] = [
    [text],
    facts.map(([name, value]) => ({ lead: dim(`  ${name.padEnd(10)}`), body: value })),
    ...notes.map((note) => linesOf(note).map((body, row) => ({ lead: row ? '  ' : [MARK.waiting, ' '], body }))),
  ];
  const about = sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ['', ...lines.flatMap((line) => wrap(line, room.width))]);
  const choices = ['', pointed(action, yes), pointed('Quit', !yes), ''];
  const rows = [...about.slice(0, Math.max(0, room.height - choices.length)), ...choices];
  const name = [' ', bold(accent('pitwall')), dim('  supervises coding agents, and lands only what it has proved')];
  return {
    width: size.width,
    top: [fit(name, size.width), ''],
    body: { id: 'offer', title, tone: 'accent', ...snug(rows, frame.width) },
    bottom: [fit([keyHint('enter', 'choose'), keyHint('↑↓', 'move'), keyHint('q', 'quit')], size.width)],
  };
});
