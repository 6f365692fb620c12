// A release: every gate on the tip, an audit if asked for, the call on stability, the notes, the Human's yes, a tag.

import { shortHash } from '../../base/format.ts';
import { assign } from '../../base/record.ts';
import { listOf, oneLine, plural, The } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import type { GateResult } from '../../memory/job.ts';
import { asking, type Move } from '../actions.ts';
import { partOf } from '../cast.ts';
import { titleOf, type Work, without } from '../files.ts';
import { excerptOf, gatesToLand, isGreen, notYetProved, resultsOf } from '../gates.ts';
import { withdraw } from '../questions.ts';
import { launchPart } from './launch-part.ts';

const DOES: Record<string, string> = {
  audit: 'audits it',
  stability: 'judges whether it is stable',
  notes: 'drafts the notes',
};

export function releaseMove(work: Work, errand: Errand): Move {
  const { job, card, config } = work;
  const commit = shortHash(job.base);
  if (errand.approved.includes('release')) return { type: 'tag', reason: `You agreed, so ${commit} is tagged.` };
  const failed = failedGate(work, errand);
  if (failed) {
    const text = `\`${oneLine(failed.command, 200)}\` fails on ${commit}.\n${excerptOf(failed, 1200)}`;
    // Without setup no gate can run, so there would be nothing left to go on with.
    const options = failed.command === config.setup ? ['retry', 'drop'] : undefined;
    return asking({ kind: 'not-ready', text, options }, `${errand.text} is held by a red gate.`);
  }
  const commands = without(gatesToLand(card, config), ...errand.waived);
  if (notYetProved(job, commands).length > 0)
    return { type: 'gates', commands, reason: `Before a release, every gate runs on ${commit}.` };
  const against = objection(errand);
  if (against) {
    const stance =
      against.verdict === 'pass'
        ? `has ${plural(against.findings.length, 'finding')}, but is not against releasing`
        : 'is against releasing';
    const text = `${The(titleOf(config, against.role))} ${stance} ${commit}: ${against.summary}`;
    const options = ['retry', 'cards', 'continue', 'drop'];
    return asking({ kind: 'not-ready', role: against.role, text, options }, `${errand.text} is held by an objection.`);
  }
  if (errand.reports.length < errand.parts.length)
    return launchPart(work, errand, DOES[partOf(errand)?.duty ?? ''] ?? '');
  return asking({ kind: 'release', text: caseFor(work, errand) }, 'Only you can release.');
}

export const objection = ({ reports }: Errand) => reports.find(({ findings, heard }) => findings.length > 0 && !heard);

const failedGate = ({ job, card, config }: Work, { waived }: Errand): GateResult | undefined =>
  resultsOf(job).find(
    (result) =>
      !isGreen(result) &&
      !waived.includes(result.command) &&
      [config.setup, ...gatesToLand(card, config)].includes(result.command),
  );

export function overrule(work: Work, errand: Errand, { role }: { role?: string }): void {
  const [failed, against] = [failedGate(work, errand), objection(errand)];
  if (role && against) against.heard = true;
  else if (failed) errand.waived.push(failed.command);
}

/** Nothing that was found holds for a new tip, so the errand opens again. */
export function startAgain({ state }: Work, errand: Errand): void {
  state.jobs = state.jobs.filter(({ id }) => id !== errand.id);
  withdraw(state, ({ step }) => step === errand.id);
  assign(errand, { reports: [], waived: [] });
}

function caseFor({ job, plan, config }: Work, { text: tag, reports, waived }: Errand): string {
  const green = resultsOf(job).filter(isGreen);
  const flaky = green.filter(({ status }) => status === 'flaky').map(({ command }) => `\`${oneLine(command, 80)}\``);
  const open = plan.cards.filter(({ status }) => status === 'open').map(({ id }) => id);
  return [
    `Tag ${shortHash(job.base)} on ${job.branch} as ${tag}? Nothing is pushed.`,
    green.length + waived.length === 0 ? 'There is no gate to run.' : `Green: ${plural(green.length, 'gate')}.`,
    flaky.length > 0 && `Flaky: ${listOf(flaky)}.`,
    waived.length > 0 && `Red, and waived by you: ${listOf(waived.map((command) => `\`${oneLine(command, 80)}\``))}.`,
    ...reports
      .filter(({ duty }) => duty !== 'notes')
      .map(
        ({ role, summary, verdict, heard }) =>
          `${titleOf(config, role)}${heard && verdict !== 'pass' ? ', overruled by you' : ''}: ${oneLine(summary, 300)}`,
      ),
    open.length > 0 && `Not in it, being still open: ${listOf(open)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
