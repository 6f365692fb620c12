// What a card shows of the others at work on it: its council, its side tasks, and why each role is there.

import { fit, widest } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { bold, dim, joined, type Styled, warn } from '../../src/base/styled/style.ts';
import { oneLine, The, the } from '../../src/base/text.ts';
import { runsOf, titleOf } from '../../src/policy/context.ts';
import { isPresent } from '../../src/policy/council/members.ts';
import type { Job } from '../../src/policy/jobs/kind.ts';
import { type Member, SITTINGS, type Sitting } from '../../src/policy/state/council.ts';
import { shortName } from '../../src/store/selectors/runs.ts';
import type { Mark } from '../../src/store/selectors/steps.ts';
import { useDashboard } from '../hooks/index.ts';
import { Item, MARK, SafeText, Section } from '../ui/index.ts';

function useRoleTitle(): (role: string) => string {
  const config = useDashboard(({ files }) => files.config);
  return (role) => titleOf(config, role);
}

export function Council({ job }: { job?: Job }) {
  const title = useRoleTitle();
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
        const mark = MARK[isAtWork ? 'live' : restingMark(sitting, member)];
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
  if (draft) return [dim('drafted: '), inline(oneLine(draft.result.summary, 300))];
  return vote && [dim(vote.debate ? 'voted to meet: ' : 'voted not to: '), inline(vote.why)];
}

/** The errands whose reports the step waits for. */
export function SideTasks({ step }: { step: string }) {
  const title = useRoleTitle();
  const errands = useDashboard(({ status }) => status.errands.filter(({ about }) => about === step));
  return (
    <Section>
      {errands.map(({ id, by, parts, text }) => (
        <Item key={id} lead={MARK.live} end={dim(id)}>
          {bold(`${by ? The(title(by)) : 'You'} asked ${the(title(parts[0].role))}:`)} {inline(oneLine(text, 300))}
        </Item>
      ))}
    </Section>
  );
}

export function Route({ job }: { job?: Job }) {
  const title = useRoleTitle();
  if (job?.kind !== 'step' || !job.route) return null;
  const reasons = job.route.reasons.toSorted((a, b) => Number(b.admitted) - Number(a.admitted));
  return (
    <Section>
      <Item lead={bold('Route ')} dimColor>
        for a task of the kind "{job.route.kind}"
      </Item>
      {reasons.map(({ role, admitted, why }) => (
        <Item key={role} lead={dim(admitted ? 'in  ' : 'out ')}>
          {title(role)}
          {dim(`, as ${why}`)}
        </Item>
      ))}
    </Section>
  );
}
