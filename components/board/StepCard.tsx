import { Box } from 'ink';
import { formatDuration, shortHash } from '../../src/base/format.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined } from '../../src/base/styled/style.ts';
import { listOf, oneLine, plural } from '../../src/base/text.ts';
import type { Card } from '../../src/memory/plan.ts';
import { costOf } from '../../src/metrics/totals.ts';
import { spent } from '../../src/store/selectors/runs.ts';
import type { Subject } from '../../src/store/selectors/steps.ts';
import { commitOfStep } from '../../src/store/sources/loaders.ts';
import { useDashboard, useResource, useSize } from '../hooks/index.ts';
import { Fact, lineCounts, SafeText, ScrollBox, Section, when } from '../ui/index.ts';
import { CardHistory, CardItems } from './CardItems.tsx';
import { ErrandCard, errandTitle } from './ErrandCard.tsx';
import { Pipeline } from './Pipeline.tsx';
import { Council, Route, SideTasks } from './Team.tsx';

export function StepCard({ subject, height }: { subject: Subject; height: number }) {
  const { step, card, job, history, errand, landed } = subject;
  const { width } = useSize();
  const station = useDashboard((state) => state.station);
  const totals = useDashboard((state) => spent(state, step.id));

  const isRoomy = height >= 16;
  const profile = landed?.profile ?? (errand ? undefined : history.profile.name);
  const tries = (job?.failureCount ?? 0) + 1;
  const attempt = tries > 1 && (landed ? plural(tries, 'attempt') : `attempt ${tries}`);
  const { files = 0, added = 0, removed = 0 } = job?.attempts[0].candidate ?? {};
  const figures = [
    files > 0 && [plural(files, 'file'), ' ', lineCounts(added, removed)],
    totals.runs > 0 && formatDuration(totals.ms),
    totals.cost !== undefined && costOf(totals),
  ];

  return (
    <ScrollBox
      name="card"
      subject={step.id}
      height={height}
      title={joined([bold(step.id), (!card && errand && errandTitle(errand)) || step.title])}
      aside={dim((width < 70 && attempt) || joined([profile, card?.risk === 'high' && 'high risk', attempt]))}
      hint={joined(figures)}
      head={
        <Box flexDirection="column" flexShrink={0} marginTop={isRoomy ? 1 : 0} marginBottom={height >= 12 ? 1 : 0}>
          <Pipeline subject={subject} chosen={station} />
        </Box>
      }
    >
      {card && (isRoomy || !job) && <SafeText wrap>{inline(goalOf(card) ?? '')}</SafeText>}
      <Council job={job} />
      {!card ? (
        errand && <ErrandCard errand={errand} subject={subject} />
      ) : (
        <>
          <SideTasks step={step.id} />
          <CardItems subject={subject} />
          <CardHistory history={history} />
          <Route job={job} />
          {step.status === 'done' ? <Landing subject={subject} /> : <Scope subject={subject} card={card} />}
        </>
      )}
    </ScrollBox>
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

function Landing({ subject: { step, job, landed } }: { subject: Subject }) {
  const project = useDashboard((state) => state.project);
  const time = useDashboard(({ now }) => landed && when(landed.at, now));
  // Git is asked only if no record names the commit.
  const found = useResource(landed ? undefined : `commit ${step.id}`, () => commitOfStep(project, step.id));
  const commit = landed?.commit ?? found.value;
  const gone = commit
    ? 'Its evidence has been pruned; d shows its commit.'
    : 'It is ticked in STEPS.md; no commit of it is known.';
  return (
    <Section>
      {commit && <Fact name="Landed">{joined([shortHash(commit), time])}</Fact>}
      {!job && (commit || found.done) && (
        <SafeText dimColor wrap>
          {gone}
        </SafeText>
      )}
    </Section>
  );
}

function Scope({ subject: { step, job }, card }: { subject: Subject; card: Card }) {
  const targets = card.targets.length > 0 ? listOf(card.targets, 8) : !job && 'the whole project';
  return (
    <Section>
      {!job && card.dependsOn.length > 0 && <Fact name="After">{listOf(card.dependsOn)}</Fact>}
      {targets && <Fact name="Targets">{targets}</Fact>}
      {(step.status === 'skipped' || step.status === 'parked') && (
        <SafeText color="warn" wrap>
          It is {step.status}. To bring it back: / reopen {step.id}
        </SafeText>
      )}
    </Section>
  );
}
