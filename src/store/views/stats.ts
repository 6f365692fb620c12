import { formatDuration, formatTokens } from '../../base/format.ts';
import { plural } from '../../base/text.ts';
import { cardOf, jobOf } from '../../policy/files.ts';
import { profileOf } from '../../policy/profile.ts';
import type { Key } from '../keys/key.ts';
import { choose } from '../navigation.ts';
import { pagePane } from '../panes/page.ts';
import { inside } from '../panes/pane.ts';
import { costOf, tokensOf } from '../parts/figures.ts';
import { roleTitle } from '../parts/runs.ts';
import { addTo, type Totals } from '../sources/totals.ts';
import type { State } from '../state.ts';
import { fit, type Line, widest } from '../text/lines.ts';
import { bold, dim, joined, type Style, spaces, styled, type Text } from '../text/style.ts';
import type { View } from './view.ts';

interface Measure {
  title: string;
  style: Style;
  of(totals: Totals): number | undefined;
  text(totals: Totals): string;
}

type Group = [title: string, rows: [name: string, totals: Totals][]];

const MEASURES: Measure[] = [
  { title: 'Time', style: 'accent', of: ({ ms }) => ms, text: ({ ms }) => formatDuration(ms) },
  { title: 'Tokens', style: 'special', of: ({ tokens }) => tokens, text: ({ tokens = 0 }) => formatTokens(tokens) },
  { title: 'Cost', style: 'good', of: ({ cost }) => cost, text: (totals) => costOf(totals) },
  { title: 'Retries', style: 'warn', of: ({ retries }) => retries, text: ({ retries }) => String(retries) },
];

const MOST_STEPS = 200;
const LEAST_FIGURE = 6;

const sortBy =
  (by: number): Key['run'] =>
  ({ setState }, state) =>
    setState(
      choose(state, 'stats', MEASURES.at((MEASURES.indexOf(orderOf(state)) + by) % MEASURES.length)?.title ?? ''),
    );

export const stats: View = {
  name: 'stats',
  title: 'Stats',
  about: 'time, tokens, cost and retries by role, model, profile and step.',
  opens: ['7'],
  keys: [
    { keys: ['left', 'h'], help: 'Sort by the measure before.', run: sortBy(-1) },
    { keys: ['right', 'l'], label: 'sort', help: 'Sort by the next measure.', run: sortBy(1) },
  ],

  layout(state, size) {
    const { totals } = state.history;
    const frame = { ...size, id: 'stats', title: 'Stats' };
    if (totals.runs === 0)
      return pagePane(state, frame, { lines: [dim('No run has finished yet. Press s to start.')] });
    const order = orderOf(state);
    const groups = groupsOf(state).map(([title, rows]): Group => {
      const sorted = rows.sort(([, a], [, b]) => (order.of(b) ?? 0) - (order.of(a) ?? 0));
      return [sorted.length > MOST_STEPS ? `${title}, the top ${MOST_STEPS}` : title, sorted.slice(0, MOST_STEPS)];
    });
    const { width } = inside(size);
    const names = Math.min(Math.floor(width / 4), widest(groups.flatMap(([, rows]) => rows.map(([name]) => name)))) + 4;
    const cell = Math.floor((width - names) / MEASURES.length);
    const head = [spaces(names), MEASURES.map((measure) => fit(headingOf(measure, order), cell))];
    const lines = groups.flatMap((group, index) => [...(index ? [''] : []), ...groupLines(group, names, cell)]);
    const aside = dim(
      joined([plural(totals.runs, 'run'), formatDuration(totals.ms), tokensOf(totals), costOf(totals)]),
    );
    return pagePane(state, { ...frame, aside }, { head: [head], lines });
  },
};

const orderOf = ({ chosen }: State): Measure =>
  MEASURES.find(({ title }) => title === chosen.stats) ?? (MEASURES[0] as Measure);

function headingOf(measure: Measure, order: Measure): Text {
  const title = measure.title.padStart(LEAST_FIGURE);
  return measure === order ? bold(`${title} ↓`) : dim(title);
}

function groupsOf(state: State): Group[] {
  const { by, landings } = state.history;
  const { plan } = state.files;
  const profiles = new Map<string, Totals>();
  for (const [step, totals] of by.step) {
    const card = cardOf(plan, step);
    const name =
      landings.get(step)?.profile ?? (card && profileOf(state.files.config, card, jobOf(state.files.state, step)).name);
    if (name) addTo(profiles, name, totals);
  }
  return [
    ['By role', [...by.role].map(([role, totals]) => [roleTitle(state, role), totals])],
    ['By model', [...by.model]],
    ['By profile', [...profiles]],
    ['By step', [...by.step].map(([step, totals]) => [`${step} ${cardOf(plan, step)?.title ?? ''}`, totals])],
  ];
}

function groupLines([title, rows]: Group, names: number, width: number): Line[] {
  const cells = MEASURES.map((measure) => {
    const most = Math.max(...rows.map(([, totals]) => measure.of(totals) ?? 0));
    const figures = Math.max(
      ...rows.map(([, totals]) => (measure.of(totals) ? measure.text(totals).length : 0)),
      LEAST_FIGURE,
    );
    return (totals: Totals): Text => {
      const value = measure.of(totals);
      if (value === undefined) return fit(dim('unknown'), width);
      const length = value && Math.max(1, Math.round((value / most) * (width - figures - 3)));
      const text = measure.text(totals).padStart(figures);
      return fit([value ? text : dim(text), ' ', styled(measure.style, '━'.repeat(length))], width);
    };
  });
  return [
    bold(title),
    ...rows.map(([name, totals]) => ['  ', fit(name, names - 4), '  ', cells.map((cell) => cell(totals))]),
  ];
}
