import { shortHash } from '../base/format.ts';
import { listOf, oneLine, The } from '../base/text.ts';
import { allOf, describeAccess } from '../config/access.ts';
import type { GateResult, Job } from '../memory/job.ts';
import { apply, asking, type Move } from './actions.ts';
import { lastApproach } from './attempts.ts';
import { lacksChange } from './candidate.ts';
import type { NewQuestion } from './events.ts';
import { titleOf, union, type Work } from './files.ts';
import { excerptOf, gatesOf, gatesToLand, isGreen, notYetGreen, notYetProved, resultsOf } from './gates.ts';
import { unanswered } from './holds.ts';
import { isEvaluator } from './profile.ts';
import { KINDS } from './questions.ts';
import { standingHandoffs } from './standing.ts';

/** What stands between a candidate and being judged or landed. Nothing, once these gates are green on it. */
export function gateMove(work: Work, commands: string[], next: 'judge' | 'queue' | 'landing'): Move | undefined {
  const { job, card, config } = work;
  const { tree, flaws } = job.candidate;
  if (flaws.length > 0 && isClaimed(work)) return apply({ type: 'flawed' }, `${flaws[0]}, so ${job.id} goes back.`);
  const groundwork = [config.setup, ...config.services.map(({ command }) => command)];
  const failed = resultsOf(job).find(
    (result) => !isGreen(result) && [...gatesToLand(card, config), ...groundwork].includes(result.command),
  );
  if (job.wider?.needed)
    return widenMove(work, job.wider, 'Half of a rename lies there, and neither half lands alone.');
  if (failed?.unconfirmed) {
    const reason = `\`${oneLine(failed.command, 200)}\` failed beside a judge, so it is tried alone before that counts.`;
    return { type: 'gates', commands: union(commands, gatesOf(card, config)), reason };
  }
  if (failed)
    return failureMove(
      work,
      failed,
      groundwork.includes(failed.command) ? commands : union(commands, [failed.command]),
    );
  if ((next === 'judge' ? notYetGreen : notYetProved)(job, commands).length > 0) {
    const beforeLanding = next === 'landing';
    const which = beforeLanding
      ? `${job.id} is about to land, so its last gates`
      : 'A claim is not proof, so the gates';
    const mayBeWarm = next === 'judge' && !hasExclusive(work, commands);
    return { type: 'gates', commands, beforeLanding, mayBeWarm, reason: `${which} run on ${shortHash(tree)}.` };
  }
  if (lacksChange(work))
    return asking(emptyChange(work), `${job.id} has changed nothing, and only you can close it so.`);
  const settled = !job.wider && !job.handoffs.some(({ evidence }) => evidence.some(({ found }) => found === 'aside'));
  return settled ? undefined : apply({ type: 'scope-settled' }, 'The gates are green without what was set aside.');
}

/** The clean proof, while judges are at work on a candidate that only a warm round has passed. */
export function proofMove(work: Work): Move | undefined {
  const { job, card, config } = work;
  const [commands, { tree }] = [gatesOf(card, config), job.candidate];
  const isJudged = job.runs.every(({ role }) => isEvaluator(config.roles.get(role)));
  const isDue = notYetGreen(job, commands).length === 0 && notYetProved(job, commands).length > 0;
  if (!job.lane || !isJudged || !isDue || !wantsProof(work, tree, job.lane) || hasExclusive(work, commands))
    return undefined;
  return {
    type: 'prove',
    commands,
    tree,
    lane: job.lane,
    reason: `Beside the judges, the gates run on ${shortHash(tree)} in a clean lane.`,
  };
}

/** Whether a proof of this tree, begun for this lane, could still let the step land. */
export function wantsProof(work: Work, tree: string, lane: number): boolean {
  const { job, card } = work;
  const isSame = job.kind === 'step' && job.candidate.tree === tree && job.lane === lane;
  return isSame && !job.dropped && card.status === 'open' && isClaimed(work) && resultsOf(job).every(isGreen);
}

const isClaimed = (work: Work): boolean =>
  standingHandoffs(work.job, work.card).some(({ role }) => role === lastApproach(work).role);

const hasExclusive = ({ config }: Work, commands: string[]): boolean =>
  commands.some((command) => config.exclusiveGates.includes(command));

function widenMove({ job, config }: Work, { role, paths }: NonNullable<Job['wider']>, why: string): Move {
  const text = `${The(titleOf(config, role))} changed ${listOf(paths)}, outside its scope. ${why} Widen the scope?`;
  return asking({ kind: 'scope', role, text }, `${job.id} needs changes outside its scope.`);
}

function failureMove(work: Work, failed: GateResult, commands: string[]): Move {
  const { job, config } = work;
  const { wider } = job;
  const command = `\`${oneLine(failed.command, 200)}\``;
  if (wider && !wider.tried) {
    return {
      type: 'try-wider',
      commands,
      reason: `${command} failed, so the gates run again with what was set aside.`,
    };
  }
  if (wider?.gates.every(isGreen)) return widenMove(work, wider, `${command} fails without that and passes with it.`);
  if (failed.status === 'unusable' && failed.inMemory) {
    const text = `${command} fails on a memory file that the commit would carry, and no worker may change those. Mend it, have the gate ignore .pitwall/, or set \`commitMemory: false\`.\n${excerptOf(failed, 1200)}`;
    return asking({ kind: 'gate', text }, `${command} fails on a memory file.`);
  }
  // No Coder can mend the lack of a socket, such as Docker's.
  const access = unanswered(work, allOf({ write: failed.denied?.write.filter((path) => /\.sock(et)?$/.test(path)) }));
  if (access) {
    const text = `${command} fails in the sandbox, and seems to need to ${describeAccess(access)}. Code in a lane could then do all that this socket allows.\n${excerptOf(failed, 1000)}`;
    return asking({ kind: 'access', access, text }, `${command} needs more access.`);
  }
  if (failed.status === 'unusable' && !failed.service) {
    const why =
      failed.command === config.setup
        ? 'it fails with the change or without.'
        : 'it does not start or does not end, with the change or without. If it needs installed tools, set `setup`.';
    const text = `${command} cannot judge ${job.id}: ${why}\n${excerptOf(failed, 1200)}`;
    return asking({ kind: 'gate', text }, `${command} cannot be used.`);
  }
  const how = failed.status === 'timeout' ? 'timed out' : 'is red';
  const what = failed.service ? `The service ${failed.service} does not get ready` : `${command} ${how}`;
  return apply({ type: 'gate-failed', result: failed }, `${what} on ${shortHash(job.candidate.tree)}.`);
}

function emptyChange(work: Work): NewQuestion {
  const { job, config } = work;
  const { role, approach } = lastApproach(work);
  const aside = job.setAside.flatMap(({ paths }) => paths);
  const text = [
    `${The(titleOf(config, role))} says that ${job.id} is done, but nothing would land. It said: ${approach}`,
    ...(aside.length > 0 ? [`Its changes to ${listOf(union(aside))} were set aside as out of scope.`] : []),
  ].join('\n');
  return {
    kind: 'empty-change',
    role,
    text,
    options: [...KINDS['empty-change'].options, ...(job.wider ? ['widen'] : [])],
  };
}
