// The Board's word on what the Human can do next.

import { type Line, wrap } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { bold, dim, keycap, warn } from '../../base/styled/style.ts';
import { oneLine, plural } from '../../base/text.ts';
import { MAIN, slotsOf } from '../../config/models.ts';
import { isErrandId } from '../../memory/errands.ts';
import { WISH } from '../dialogs/new-work.ts';
import { type Pane, type Size, snug, widthInside } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { MARK } from './marks.ts';
import { headingOf, questionLines, questionsOf, roundOf, waitOf } from './question.ts';

const wrapped = (lines: Line[], width: number): Line[] => lines.flatMap((line) => wrap(line, widthInside(width)));

/** A question shows itself, and takes no key but its own. */
export function askingPane(state: State, width: number, mostRows: number): Pane | undefined {
  const all = questionsOf(state);
  const [question] = all;
  if (!question) return undefined;
  const rows = wrapped(questionLines(question).filter(Boolean).slice(0, mostRows), width).slice(0, mostRows);
  const one = question.document ? 'to read it and answer' : 'to answer';
  const several = roundOf(state, question).length === all.length ? 'to answer' : 'shows';
  return {
    id: 'asking',
    title: headingOf(state, question),
    aside: waitOf(state, question),
    hint: [keycap('!'), ' ', all.length > 1 ? `${several} all ${all.length}` : one],
    tone: 'warn',
    ...snug(rows, width),
  };
}

/** Work never starts by itself, so a plan that stands ready says so. */
export function nextPane({ status, history }: State, width: number): Pane | undefined {
  const todo = status.steps.filter((step) => step.status === 'todo').length;
  const ready = status.state === 'idle' && todo > 0 && status.steps.every((step) => step.status !== 'active');
  if (status.errands.length > 0 || !(ready || status.state === 'done')) return undefined;
  const pane = (title: string, line: Line): Pane => ({
    id: 'next',
    title,
    tone: 'good',
    ...snug(wrapped([line], width), width),
  });
  const last = history.remarks.items.findLast(({ type }) => type === 'notice' || type === 'opened');
  const outcome = last?.type === 'notice' && isErrandId(last.step ?? '') && inline(oneLine(last.text, 120));
  if (ready)
    return pane('Ready', [`${plural(todo, 'step')} to build. Press `, keycap('s'), ' to start.', ' ', dim(outcome)]);
  if (outcome) return pane('Finished', [outcome, ' ', keycap('+'), ' begins more.']);
  return pane('Finished', ['Press ', keycap('+'), ' to release it, or to plan what comes next.']);
}

/** In place of the steps, while there are none. */
export function beginningPane({ files, dialog }: State, size: Size): Pane {
  const way = (name: string, body: string): Line => ({ lead: ['  ', keycap(name.padEnd(7))], body });
  const hasModel = slotsOf(files.config, MAIN).primary !== undefined;
  const lines = [
    '',
    ...(hasModel
      ? []
      : [{ lead: [MARK.waiting, ' '], body: warn('No model is set yet. Choose one in Models (4).') }, '']),
    ...(dialog ? [] : [bold(WISH), '']),
    ...(dialog || size.height >= 17 ? [...STAGES.map((body, at) => ({ lead: dim(`  ${at + 1}  `), body })), ''] : []),
    ...(dialog
      ? [dim('Have a plan already? Esc, then + imports it.')]
      : [way('enter', 'Say it.'), way('+', 'Import a plan, or add a card.'), way('e', 'Write the cards yourself.')]),
  ];
  return { ...size, id: 'beginning', title: 'No steps yet', rows: wrapped(lines, size.width) };
}

const STAGES = [
  'You say what you want, and the Architect asks what it must know.',
  'It proposes cards, each with the checks that will prove it. You agree, edit or send them back.',
  'Each card is coded, reviewed and tested, and lands as one commit.',
];
