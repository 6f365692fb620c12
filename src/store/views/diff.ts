import { measure } from '../../base/styled/lines.ts';
import { joined } from '../../base/styled/style.ts';
import { isGreen } from '../../policy/gates.ts';
import { REJECT_KEY } from '../keys/step-keys.ts';
import { choose } from '../navigation.ts';
import { listPane, POINTER } from '../panes/list.ts';
import { pagePane } from '../panes/page.ts';
import { beside, clamp, inside } from '../panes/pane.ts';
import { type Entry, entriesOf } from '../parts/diff-entries.ts';
import { GATES } from '../parts/loop.ts';
import { selected } from '../parts/selection.ts';
import type { View } from './view.ts';

export const diff: View = {
  name: 'diff',
  title: 'Diff',
  about: "the candidate by file, what was set aside, and each gate's log with its failing lines first.",
  keys: [
    {
      keys: ['enter'],
      label: ({ focus }) => (focus.diff === 'patch' ? 'files' : 'scroll'),
      help: 'Give the arrows to the text, or back to the list.',
      run: ({ setState }, { focus }) =>
        setState({ focus: { ...focus, diff: focus.diff === 'patch' ? 'files' : 'patch' } }),
    },
    REJECT_KEY,
  ],

  layout(state, { width, height }) {
    const subject = selected(state);
    const entries = subject ? entriesOf(state, subject) : [];
    const index = Math.max(0, chosenEntry(entries, state.chosen.diff));
    const entry = entries[index];
    const left = entry ? clamp(Math.round(width * 0.3), 26, 50) : width;
    const room = inside({ width: left, height }).width - POINTER - 2;
    const list = listPane(
      { id: 'files', title: joined([subject?.step.id, 'Changes']), width: left, height },
      {
        items: entries,
        selected: index,
        select: ({ id }) => choose(state, 'diff', id, 'patch'),
        draw({ mark, name, end, gate }) {
          const shown = room >= 28 ? end : undefined;
          return [
            { lead: [mark, ' '], body: gate ? name : endOf(name, room - (shown ? measure(shown) + 2 : 0)), end: shown },
          ];
        },
        empty: subject?.job
          ? 'Nothing has changed yet. A change shows here when its worker has finished.'
          : 'This step has no changes to show.',
      },
    );
    if (!entry) return list;
    const frame = {
      id: 'patch',
      title: entry.name,
      aside: joined([entry.about, entry.end]),
      width: width - left,
      height,
    };
    return beside(list, pagePane(state, frame, { lines: entry.lines() }));
  },
};

/** Coming from the Board's gates, it is the first that failed. */
function chosenEntry(entries: Entry[], id?: string): number {
  if (id !== GATES) return entries.findIndex((entry) => entry.id === id);
  const failed = entries.findIndex(({ gate }) => gate && !isGreen(gate));
  return failed < 0 ? entries.findIndex(({ gate }) => gate) : failed;
}

/** A path loses its folders before its name. */
function endOf(path: string, width: number): string {
  let rest = path;
  while (measure(rest) > width && /\/.*\//.test(`/${rest.replace(/^…\//, '')}`))
    rest = rest.replace(/^(…\/)?[^/]*\//, '…/');
  return rest;
}
