import { basename } from 'node:path';
import { formatDuration } from '../../base/format.ts';
import { cut, firstToFit, fit, measure } from '../../base/styled/lines.ts';
import { accent, bold, dim, good, inverse, joined, styled, type Text, warn } from '../../base/styled/style.ts';
import { plural } from '../../base/text.ts';
import { costOf } from '../../metrics/totals.ts';
import { clamp } from '../panes/pane.ts';
import { conditionOf, progressOf } from '../parts/condition.ts';
import { tokensOf } from '../parts/figures.ts';
import { spent } from '../parts/runs.ts';
import type { State } from '../state.ts';
import { VIEWS, viewOf } from '../views/registry.ts';

export const headerRows = (state: State): Text[] => [summaryRow(state), tabRow(state)];

function summaryRow(state: State): Text {
  const { width } = state.size;
  const { mark, word, style } = conditionOf(state);
  const { done, total } = progressOf(state);
  const wide = width >= 100;
  const gap = wide ? '   ' : '  ';
  const branch = state.files.state.jobs[0]?.branch ?? state.files.config.branch ?? state.branch;
  const place = joined([bold(cut(basename(state.setup.project.dir), wide ? 24 : 12)), wide && dim(cut(branch, 24))]);
  const start = [
    ' ',
    width >= 76 && [bold(accent('pitwall')), '  '],
    place,
    gap,
    bold(styled(style, `${mark} ${word}`)),
    gap,
  ];
  const count = total > 0 ? `${done}/${total}${wide ? ' steps' : ''}` : '';
  const room = width - measure(start) - count.length - 3;
  const figures = figuresOf(state, room);
  const length = clamp(room - measure(figures) - 3, 0, 30);
  const filled = done === total ? length : clamp(Math.round((length * done) / total), Math.min(done, 1), length - 1);
  const bar = total > 0 && length >= 5 && [good('━'.repeat(filled)), dim('─'.repeat(length - filled)), '  '];
  return fit({ body: [start, bar, count], end: figures }, width - 1);
}

function figuresOf(state: State, room: number): Text {
  if (!state.history.caughtUp) return dim('adding up…');
  const totals = spent(state);
  if (totals.runs === 0) return dim('nothing spent');
  const cost = totals.cost === undefined ? dim(costOf(totals)) : bold(costOf(totals));
  const tokens = totals.tokens !== undefined && tokensOf(totals);
  const time = totals.ms >= 1000 && formatDuration(totals.ms).replace(/\.\d/, '');
  return firstToFit(
    room,
    joined([cost, tokens, time]),
    joined([totals.cost === undefined ? tokens || cost : cost, time]),
    cost,
  );
}

function tabRow(state: State): Text {
  const { width } = state.size;
  const current = viewOf(state);
  const title = (current.name === 'reader' && state.reading?.tab) || current.title;
  const count = state.files.state.questions.length;
  const badge =
    count > 0 && bold(inverse(warn(width >= 100 ? ` ! ${plural(count, 'question')} for you ` : ` ! ${count} `)));
  const tabs = (named: boolean) =>
    VIEWS.filter((view) => view.opens || view === current).map((view) => {
      const key = view.opens?.[0];
      if (view === current) return bold(inverse(accent([' ', joined([key, title], ' '), ' '])));
      return [' ', accent(key), named && [' ', dim(view.title)], ' '];
    });
  const { isOn, fault } = state.files.sandbox;
  const end = [isOn && !fault ? dim('sandbox') : warn('no sandbox'), badge && [' ', badge]];
  return fit({ body: firstToFit(width - measure(end) - 3, tabs(true), tabs(false)), end }, width - 1);
}
