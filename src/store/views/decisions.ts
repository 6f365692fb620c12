import { linesOf } from '../../base/styled/lines.ts';
import { markdownLine } from '../../base/styled/markdown.ts';
import { accent, bold, dim, special, type Text } from '../../base/styled/style.ts';
import type { Decision } from '../../memory/decisions.ts';
import { decisionsPath } from '../../memory/paths.ts';
import { edit } from '../edit.ts';
import { choose, chosenIndex } from '../navigation.ts';
import { listPane } from '../panes/list.ts';
import { pagePane } from '../panes/page.ts';
import { beside, clamp } from '../panes/pane.ts';
import type { State } from '../state.ts';
import type { View } from './view.ts';

/** The entries that are no ordinary ADR. */
const KINDS: Partial<Record<Decision['kind'], { mark: Text; name: Text }>> = {
  authorization: { mark: special('◆'), name: special('◆ your authorization') },
  report: { mark: dim('≡'), name: dim('a report') },
};

export const decisions: View = {
  name: 'decisions',
  title: 'Decisions',
  about: "the ADRs, the specialists' reports and your authorizations, newest first.",
  opens: ['6'],
  keys: [
    {
      keys: ['e'],
      label: 'edit',
      help: 'Open DECISIONS.md in your editor.',
      run: (dashboard, state) => edit(dashboard, decisionsPath(state.setup.project), listing(state).decision?.line),
    },
  ],

  layout(state, { width, height }) {
    const { items, selected, decision } = listing(state);
    const left = decision ? clamp(Math.round(width * 0.42), 30, 70) : width;
    const list = listPane(
      { id: 'decisions', title: 'Decisions', width: left, height },
      {
        items,
        selected,
        select: ({ id }) => choose(state, 'decisions', id, 'decision'),
        draw: ({ id, title, kind, status }) => [
          {
            lead: [KINDS[kind]?.mark ?? dim('◇'), ' ', dim(id.replace('ADR-', '')), ' '],
            body: status === 'accepted' ? title : dim(title),
          },
        ],
        empty:
          'No decisions yet. Press e to write an ADR that every worker will follow. Your authorizations are recorded here too.',
      },
    );
    if (!decision) return list;
    const aside = KINDS[decision.kind]?.name ?? dim(decision.status);
    const frame = { id: 'decision', title: decision.id, aside, width: width - left, height };
    const lines = linesOf(decision.text)
      .slice(1)
      .filter((line) => !/^(> )?```/.test(line))
      .map((line) => (line.startsWith('>') ? { lead: accent('│ '), body: line.slice(2) } : markdownLine(line)));
    return beside(list, pagePane(state, frame, { lines: [bold(decision.title), ...lines] }));
  },
};

function listing(state: State) {
  const items = state.decisions.toReversed();
  const selected = chosenIndex(state, 'decisions', items, ({ id }) => id);
  return { items, selected, decision: items[selected] };
}
