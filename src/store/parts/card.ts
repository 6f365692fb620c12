import { formatDuration, shortHash } from '../../base/format.ts';
import { type Line, spacedOut } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { bold, dim, joined, type Text, warn } from '../../base/styled/style.ts';
import { listOf, oneLine, plural } from '../../base/text.ts';
import { isErrandId } from '../../memory/errands.ts';
import type { Card } from '../../memory/plan.ts';
import { costOf } from '../../metrics/totals.ts';
import { profileOf } from '../../policy/profile.ts';
import { pagePane } from '../panes/page.ts';
import { inside, type Pane, type Size } from '../panes/pane.ts';
import type { State } from '../state.ts';
import { historyLines } from './card-history.ts';
import { itemLines } from './card-items.ts';
import { drawLoop } from './draw-loop.ts';
import { errandSections, errandTitle } from './errand.ts';
import { changeOf, when } from './figures.ts';
import { stationsOf } from './loop.ts';
import { spent } from './runs.ts';
import type { Subject } from './selection.ts';
import { landedCommit } from './selection.ts';
import { councilLines, routeLines, sideTaskLines } from './team.ts';

export function cardPane(state: State, subject: Subject, size: Size): Pane {
  const { step, card, job, landed } = subject;
  const roomy = size.height >= 16;
  const loop = drawLoop(stationsOf(state, subject), state.station, inside(size).width);
  const profile = landed?.profile ?? (subject.errand ? undefined : profileOf(state.files.config, card, job).name);
  const attempt =
    job && job.attempts > 0 && (landed ? plural(job.attempts + 1, 'attempt') : `attempt ${job.attempts + 1}`);
  const goal = goalOf(card);
  const sections = isErrandId(step.id)
    ? [councilLines(state, job), ...errandSections(state, subject)]
    : [
        goal && (roomy || !job) ? [inline(goal)] : [],
        councilLines(state, job),
        sideTaskLines(state, step.id),
        itemLines(state, subject, size.width < 62),
        job ? historyLines(state, subject, job) : [],
        routeLines(state, job),
        factLines(state, subject),
      ];
  return pagePane(
    state,
    {
      ...size,
      id: `card ${step.id}`,
      title: [bold(step.id), dim(' · '), (isErrandId(step.id) && errandTitle(subject)) || step.title],
      aside: dim((size.width < 70 && attempt) || joined([profile, card.risk === 'high' && 'high risk', attempt])),
      hint: figuresOf(state, subject),
    },
    {
      head: [...(roomy ? [''] : []), ...loop, ...(size.height >= 12 ? [''] : [])],
      lines: spacedOut(sections),
    },
  );
}

/** The Goal field, or else the card's first paragraph of prose. */
function goalOf({ text }: Card): string | undefined {
  const body = text.slice(0, 8000).replaceAll('\r', '').replace(/^.*\n/, '');
  const found =
    body.match(/^[*_ -]*Goal[*_]*:[*_]*\s*(.+(?:\n(?![*#-]).+)*)/im) ??
    body.match(/^\s*((?![*#`=-]|\d+\.).+(?:\n(?![*#-]).+)*)/);
  return found?.[1] && oneLine(found[1], 600);
}

function factLines(state: State, subject: Subject): Line[] {
  const { step, card, job, landed } = subject;
  const fact = (name: string, body: Text): Line => body && { lead: dim(name.padEnd(9)), body };
  if (step.status === 'done') {
    const commit = landedCommit(state, subject);
    const gone = commit
      ? 'Its evidence has been pruned; d shows its commit.'
      : 'It is ticked in STEPS.md; no commit of it is known.';
    return [
      fact('Landed', commit && joined([shortHash(commit), landed && when(landed.at, state.now)])),
      !job && dim(gone),
    ].filter(Boolean);
  }
  const shelved = step.status === 'skipped' || step.status === 'parked';
  return [
    fact('After', !job && card.dependsOn.length > 0 && listOf(card.dependsOn)),
    fact('Targets', card.targets.length > 0 ? listOf(card.targets, 8) : !job && 'the whole project'),
    shelved && warn(`It is ${step.status}. To bring it back: / reopen ${step.id}`),
  ].filter(Boolean);
}

function figuresOf(state: State, { step, job }: Subject): Text {
  const totals = spent(state, step.id);
  const { files = 0, added = 0, removed = 0 } = job?.candidate ?? {};
  return joined([
    files > 0 && [plural(files, 'file'), ' ', changeOf(added, removed)],
    totals.runs > 0 && formatDuration(totals.ms),
    totals.cost !== undefined && costOf(totals),
  ]);
}
