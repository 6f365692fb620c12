import { useMemo } from 'react';
import { decisionsPath } from '../../src/base/project.ts';
import { markdownLines } from '../../src/base/styled/markdown.ts';
import { bold, dim, type Styled, special, spokenAs } from '../../src/base/styled/style.ts';
import { formatClock } from '../../src/base/text.ts';
import type { DecisionEntry } from '../../src/memory/decisions.ts';
import { openEditor } from '../../src/store/actions/run-command.ts';
import type { StoreState } from '../../src/store/dashboard.ts';
import { choose, chosenIn } from '../../src/store/slices/navigation.ts';
import { clamp, useDashboard, useKeyFor, useSize, useStoreApi } from '../hooks/index.ts';
import { Area, List, ScrollText, useInside } from '../ui/index.ts';
import type { View } from './view.ts';

/** The entries that are no ordinary ADR. */
const KINDS: Partial<Record<DecisionEntry['kind'], { mark: Styled; name: Styled }>> = {
  authorization: { mark: special('◆'), name: special('◆ your authorization') },
  report: { mark: dim('≡'), name: dim('a report') },
};

const chosenDecision = (state: StoreState) => chosenIn(state, 'decisions', state.files.decisions.toReversed());

export const decisions: View = {
  name: 'decisions',
  title: 'Decisions',
  about: "the ADRs, the specialists' reports and your authorizations, newest first.",
  opens: ['6'],
  keys: [
    {
      action: 'edit',
      keys: ['e'],
      label: 'edit',
      help: 'Open DECISIONS.md in your editor.',
      run: (dashboard, state) => openEditor(dashboard, decisionsPath(state.project), chosenDecision(state)?.line),
    },
  ],
  Component: Decisions,
};

function Decisions() {
  const { setState } = useStoreApi();
  const { width } = useSize();
  const items = useDashboard((state) => state.files.decisions).toReversed();
  const decision = useDashboard(chosenDecision);
  const editKey = useKeyFor('edit');
  const left = decision ? clamp(Math.round(width * 0.42), 30, 70) : width;
  return (
    <Area flexDirection="row">
      <List
        name="decisions"
        title="Decisions"
        width={left}
        items={items}
        textOf={({ text }) => text}
        selected={items.findIndex(({ id }) => id === decision?.id)}
        onSelect={({ id }) => setState(choose('decisions', id))}
        empty={`No decisions yet. Press ${editKey} to write an ADR that every worker will follow. Your authorizations are recorded here too.`}
        row={({ id, title, kind, status }) => ({
          lead: [spokenAs(kind, KINDS[kind]?.mark ?? dim('◇')), ' ', dim(id.replace('ADR-', '')), ' '],
          body: status === 'accepted' ? title : dim(title),
        })}
      />
      {decision && <DecisionText decision={decision} width={width - left} />}
    </Area>
  );
}

/** The file holds others' words in a quoted fence. A report is drawn as the Markdown that it is, and the rest exactly. */
const unquoted = (text: string, kind: DecisionEntry['kind']): string =>
  text.replace(/^> (`{3,})text\r?\n([\s\S]*?)^> \1\r?$/gm, (whole, _, words: string) =>
    (kind === 'report' ? words : whole).replace(/^> ?/gm, ''),
  );

/** The file has the instant, and a reader wants the local day and time. */
const dated = (text: string): string =>
  text.replace(/(?<=^\*\*Date:\*\* )[\d-]+T[\d:.]+Z/m, (instant) => {
    const at = new Date(instant);
    return Number.isNaN(at.getTime()) ? instant : `${at.toDateString().slice(4)}, ${formatClock(at.getTime())}`;
  });

function DecisionText({ decision, width }: { decision: DecisionEntry; width: number }) {
  const { id, kind, status, title, text } = decision;
  const inside = useInside({ width });
  const lines = useMemo(
    () => markdownLines(dated(unquoted(text, kind)), inside.width).slice(1),
    [text, kind, inside.width],
  );
  const aside = KINDS[kind]?.name ?? dim(status);
  return (
    <ScrollText name="decision" subject={id} title={id} aside={aside} width={width} lines={[bold(title), ...lines]} />
  );
}
