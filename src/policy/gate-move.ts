import { shortHash } from '../base/format.ts';
import { listOf, oneLine, The } from '../base/text.ts';
import type { GateResult } from '../memory/job.ts';
import { apply, asking, type Move } from './actions.ts';
import { lastApproach } from './attempts.ts';
import { lacksChange } from './candidate.ts';
import type { NewQuestion } from './events.ts';
import { titleOf, union, type Work } from './files.ts';
import { excerptOf, gatesToLand, isGreen, notYetGreen, resultsOf } from './gates.ts';
import { KINDS } from './questions.ts';
import { standingHandoffs } from './standing.ts';

/** What stands between a candidate and being judged or landed. Nothing, once these gates are green on it. */
export function gateMove(
  work: Work,
  commands: string[],
  { beforeLanding }: { beforeLanding: boolean },
): Move | undefined {
  const { job, card, config } = work;
  const { tree, flaws } = job.candidate;
  const claimed = standingHandoffs(job, card).some(({ role }) => role === lastApproach(work).role);
  if (flaws.length > 0 && claimed) return apply({ type: 'flawed' }, `${flaws[0]}, so ${job.id} goes back.`);
  const groundwork = [config.setup, ...config.services.map(({ command }) => command)];
  const failed = resultsOf(job).find(
    (result) => !isGreen(result) && [...gatesToLand(card, config), ...groundwork].includes(result.command),
  );
  if (failed)
    return failureMove(
      work,
      failed,
      groundwork.includes(failed.command) ? commands : union(commands, [failed.command]),
    );
  const missing = notYetGreen(job, commands);
  if (missing.length > 0) {
    const which = beforeLanding
      ? `${job.id} is about to land, so its last gates`
      : 'A claim is not proof, so the gates';
    return { type: 'gates', commands: missing, beforeLanding, reason: `${which} run on ${shortHash(tree)}.` };
  }
  if (lacksChange(work))
    return asking(emptyChange(work), `${job.id} has changed nothing, and only you can close it so.`);
  const settled = !job.wider && !job.handoffs.some(({ evidence }) => evidence.some(({ found }) => found === 'aside'));
  return settled ? undefined : apply({ type: 'scope-settled' }, 'The gates are green without what was set aside.');
}

function failureMove({ job, config }: Work, failed: GateResult, commands: string[]): Move {
  const { wider } = job;
  const command = `\`${oneLine(failed.command, 200)}\``;
  if (wider?.gates.length === 0) {
    return {
      type: 'try-wider',
      commands,
      reason: `${command} failed, so the gates run again with what was set aside.`,
    };
  }
  if (wider?.gates.every(isGreen)) {
    const text = `${The(titleOf(config, wider.role))} changed ${listOf(wider.paths)}, outside its scope. ${command} fails without that and passes with it. Widen the scope?`;
    return asking({ kind: 'scope', role: wider.role, text }, `${job.id} needs changes outside its scope.`);
  }
  if (failed.status === 'unusable' && !failed.service) {
    const text = `${command} cannot judge ${job.id}: it does not start or does not end, with the change or without. If it needs installed tools, set \`setup\`.\n${excerptOf(failed, 1200)}`;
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
