import { Box } from 'ink';
import { fit, widest } from '../../src/base/styled/lines.ts';
import { inline, runOn } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined, type Styled, warn } from '../../src/base/styled/style.ts';
import { formatDuration, listOf, oneLine, plural, shortHash, The, the } from '../../src/base/text.ts';
import type { Card } from '../../src/memory/plan.ts';
import { costOf } from '../../src/metrics/totals.ts';
import { runsOf, titleOf } from '../../src/policy/context.ts';
import { isPresent } from '../../src/policy/council/members.ts';
import type { Job } from '../../src/policy/jobs/kind.ts';
import { isRacing } from '../../src/policy/races/race.ts';
import { type Member, SITTINGS, type Sitting } from '../../src/policy/state/council.ts';
import { shortName, spent } from '../../src/store/selectors/runs.ts';
import { type Mark, runningMark, type StepDetails } from '../../src/store/selectors/steps.ts';
import { commitOfStep } from '../../src/store/sources/evidence.ts';
import { useDashboard, useKeyFor, useResource, useSize } from '../hooks/index.ts';
import { Fact, Item, lineCounts, MARK, Muted, SafeText, ScrollBox, Section, when } from '../ui/index.ts';
import { CardHistory, CardItems, ErrandCard, errandTitle } from './CardItems.tsx';
import { Pipeline } from './Pipeline.tsx';
import { PullRequest } from './PullRequest.tsx';
import { Racers } from './Racers.tsx';

export function StepCard({ subject, height }: { subject: StepDetails; height: number }) {
  const { step, card, job, history, errand, landed } = subject;
  const { width } = useSize();
  const totals = useDashboard((state) => spent(state, step.id));

  const isRoomy = height >= 16;
  const profile = landed?.profile ?? (errand ? undefined : history.profile.name);
  const tries = (job?.failureCount ?? 0) + 1;
  const attempt = tries > 1 && (landed ? plural(tries, 'attempt') : `attempt ${tries}`);
  const { files = 0, added = 0, removed = 0 } = (isRacing(job) ? undefined : job?.attempts[0].candidate) ?? {};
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
          <Pipeline subject={subject} />
        </Box>
      }
    >
      {card && (isRoomy || !job) && <SafeText wrap>{inline(goalOf(card) ?? '')}</SafeText>}
      <Council job={job} />
      {history.race && <Racers race={history.race} />}
      {!card && errand && <ErrandCard errand={errand} subject={subject} />}
      {card && (
        <>
          <SideTasks step={step.id} />
          <Queue subject={subject} />
          <PullRequest subject={subject} />
          {step.status === 'done' && <CardHistory history={history} />}
          <CardItems subject={subject} />
          {step.status !== 'done' && <CardHistory history={history} />}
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

function Landing({ subject: { step, job, landed } }: { subject: StepDetails }) {
  const project = useDashboard((state) => state.project);
  const time = useDashboard(({ now }) => landed && when(landed.at, now));
  // Git is asked only if no record names the commit.
  const found = useResource(landed ? undefined : `commit ${step.id}`, () => commitOfStep(project, step.id));
  const commit = landed?.commit ?? found.value;
  const diffKey = useKeyFor('diff');
  const gone = commit
    ? `Its evidence has been pruned; ${diffKey} shows its commit.`
    : 'It is ticked in STEPS.md; no commit of it is known.';
  return (
    <Section>
      {commit && <Fact name="Landed">{joined([shortHash(commit), time])}</Fact>}
      {!job && (commit || found.done) && <Muted>{gone}</Muted>}
    </Section>
  );
}

function Queue({ subject: { step, job, history } }: { subject: StepDetails }) {
  const ahead = (job?.kind === 'step' && job.queued?.stack?.steps) || [];
  const onTop = ahead.length > 0 ? `, on top of ${listOf(ahead)}` : '';
  return (
    <Section>
      {step.queue && <Fact name="Queue">{`Number ${step.queue.place}${onTop}`}</Fact>}
      {history.rechecks.map((why, index) => (
        <Fact key={index} name="Again">
          {inline(`Checked again because ${why}.`)}
        </Fact>
      ))}
    </Section>
  );
}

function Scope({ subject: { step, job }, card }: { subject: StepDetails; card: Card }) {
  const reopenKey = useKeyFor('reopen');
  const targets = card.targets.length > 0 ? listOf(card.targets, 8) : !job && 'the whole project';
  return (
    <Section>
      {!job && card.dependsOn.length > 0 && <Fact name="After">{listOf(card.dependsOn)}</Fact>}
      {targets && <Fact name="Targets">{targets}</Fact>}
      {(step.status === 'skipped' || step.status === 'parked') && (
        <SafeText wrap>{warn(`It is ${step.status}. ${reopenKey} opens it again.`)}</SafeText>
      )}
    </Section>
  );
}

// What a card shows of the others at work on it: its council, its side tasks, and why each role is there.

function useRoleTitle(): (role: string) => string {
  const config = useDashboard(({ files }) => files.config);
  return (role) => titleOf(config, role);
}

function Council({ job }: { job?: Job }) {
  const title = useRoleTitle();
  const working = useDashboard((state) => runningMark(state, job?.id ?? ''));
  if (!job?.council) return null;
  const { role, sitting, members } = job.council;
  const way = SITTINGS.map((each) => (each === sitting ? bold(each) : dim(each)));
  const nameWidth = Math.min(20, widest(members.map(({ slot }) => shortName(slot))));
  return (
    <Section>
      <SafeText wrap>
        {bold(`${title(role)}'s council `)} {joined(way, dim(' ▸ '))}
      </SafeText>
      {members.map((member, index) => {
        const isAtWork = runsOf(job).some((run) => run.sitting && run.seat === index + 1);
        const mark = MARK[isAtWork ? working : restingMark(sitting, member)];
        return (
          <Item key={index} lead={[mark, ' ', fit(shortName(member.slot), nameWidth), ' ']}>
            {lastWord(member)}
          </Item>
        );
      })}
    </Section>
  );
}

function restingMark(sitting: Sitting | 'over', member: Member): Mark {
  if (!isPresent(member)) return 'failed';
  const contribution = member[sitting === 'combine' || sitting === 'over' ? 'critique' : sitting];
  return contribution ? 'passed' : 'todo';
}

function lastWord({ fault, critique, draft, vote }: Member): Styled {
  if (fault) return warn(fault);
  if (critique) return [dim(`prefers ${critique.best}: `), inline(critique.why)];
  if (draft) return [dim('drafted: '), runOn(draft.result.summary, 300)];
  return vote && [dim(vote.debate ? 'voted to meet: ' : 'voted not to: '), inline(vote.why)];
}

/** The errands whose reports the step waits for. */
function SideTasks({ step }: { step: string }) {
  const title = useRoleTitle();
  const errands = useDashboard((state) =>
    state.status.errands
      .filter(({ about }) => about === step)
      .map((each) => ({ ...each, mark: runningMark(state, each.id) })),
  );
  return (
    <Section>
      {errands.map(({ id, by, parts, text, mark }) => (
        <Item key={id} lead={MARK[mark]} end={dim(id)}>
          {bold(`${by ? The(title(by)) : 'You'} asked ${the(title(parts[0].role))}:`)} {inline(oneLine(text, 300))}
        </Item>
      ))}
    </Section>
  );
}

function Route({ job }: { job?: Job }) {
  const title = useRoleTitle();
  if (job?.kind !== 'step' || !job.route) return null;
  const reasons = job.route.reasons.toSorted((a, b) => Number(b.admitted) - Number(a.admitted));
  return (
    <Section>
      <Item lead={bold('Route ')}>{dim(`for a task of the kind "${job.route.kind}"`)}</Item>
      {reasons.map(({ role, admitted, why }) => (
        <Item key={role} lead={dim(admitted ? 'in  ' : 'out ')}>
          {title(role)}
          {dim(`, as ${why}`)}
        </Item>
      ))}
    </Section>
  );
}
