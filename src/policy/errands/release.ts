// A release: every gate on the tip, an audit if asked for, the call on stability, the notes, the user's yes, a tag.

import { listOf, oneLine, plural, shortHash, The } from '../../base/text.ts';
import type { Duty } from '../../config/types.ts';
import { bullets, codeSpan, fenced, section } from '../../memory/markdown/write.ts';
import type { CardStatus } from '../../memory/plan.ts';
import { type ErrandContext, titleOf } from '../context.ts';
import type { Decision } from '../decision.ts';
import { excerptOf, isGreen, notYetProved, resultsOf, runGates } from '../gates/results.ts';
import { asking } from '../questions/ask.ts';
import { objectionIn } from '../questions/errand/findings.ts';
import { notReadyQuestion, redReleaseGate, releaseGates } from '../questions/errand/not-ready.ts';
import { releaseQuestion } from '../questions/errand/release.ts';
import { partOf } from '../runs/cast.ts';
import type { Report } from '../state/errand.ts';
import { names } from '../state/values.ts';
import { contentsIn, contentsSchema } from './contents.ts';
import type { Errand, ErrandKind, Sources } from './kind.ts';
import { launchPart, onDuty, onReport } from './parts.ts';

const fields = {
  approved: names,
  /** Red gates in spite of which the user releases. */
  waived: names,
  contents: contentsSchema.optional(),
  /** The undone steps that the user knew of when they agreed. */
  inSpiteOf: names,
};

const DOES: Partial<Record<Duty, string>> = {
  audit: 'audits it',
  stability: 'judges whether it is stable',
  notes: 'drafts the notes',
};

export const releaseErrand: ErrandKind<'release', typeof fields> = {
  name: 'release',
  words: { result: 'Tag' },
  fields,
  others: 'refused',
  title: (tag) => `Release ${tag}`,
  parts(config, { audit }) {
    const usual = [onDuty(config, 'stability'), onDuty(config, 'notes')] satisfies Errand['parts'];
    return audit ? [onDuty(config, 'audit'), ...usual] : usual;
  },
  next,
  onResult: onReport,
  matter,
};

function next(context: ErrandContext<'release'>): Decision {
  const { step, state, errand, attempt, config } = context;
  const commit = shortHash(attempt.base);
  const notes = errand.reports.at(-1);
  const { undone } = contentsIn(context, step);
  if (notes && errand.approved.includes('release') && undone.every((id) => errand.inSpiteOf.includes(id))) {
    const tag = { name: errand.text, commit: attempt.base, notes: notes.text };
    const news = `Tagged ${commit} as ${errand.text}. Nothing was pushed.`;
    return { type: 'close', tag, news, reason: `You agreed, so ${commit} is tagged.` };
  }
  const failed = redReleaseGate(context);
  if (failed) {
    const text = `\`${oneLine(failed.command, 200)}\` fails on ${commit}.\n${excerptOf(failed, 1200)}`;
    return asking(notReadyQuestion, { text }, `${errand.text} is held by a red gate.`);
  }
  const commands = releaseGates(context);
  if (notYetProved(attempt, commands).length > 0)
    return runGates(attempt, commands, `Before a release, every gate runs on ${commit}.`);
  const against = objectionIn(state, step);
  if (against) {
    const stance =
      against.verdict === 'pass'
        ? `has ${plural(against.findings.length, 'finding')}, but is not against releasing`
        : 'is against releasing';
    const text = `${The(titleOf(config, against.role))} ${stance} ${commit}: ${against.summary}`;
    return asking(notReadyQuestion, { role: against.role, text }, `${errand.text} is held by an objection.`);
  }
  const { duty } = partOf(errand);
  if (errand.reports.length < errand.parts.length) return launchPart(context, (duty && DOES[duty]) ?? 'looks into it');
  return asking(releaseQuestion, { text: caseFor(context), undone }, 'Only you can release.');
}

function caseFor(context: ErrandContext<'release'>): string {
  const { job, attempt, errand, plan, config } = context;
  const { steps, undone } = contentsIn(context, job.id);
  const { text: tag, reports, waived } = errand;
  const green = resultsOf(attempt).filter(isGreen);
  const quoted = (command: string) => `\`${oneLine(command, 80)}\``;
  const flaky = green.filter(({ status }) => status === 'flaky').map(({ command }) => quoted(command));
  const outside = (wanted: CardStatus) =>
    plan.cards.filter(({ id, status }) => status === wanted && !steps.includes(id)).map(({ id }) => id);
  const [open, later] = [outside('open'), outside('done')];
  const opinion = ({ role, summary, verdict, heard }: Report) =>
    `${titleOf(config, role)}${heard && verdict !== 'pass' ? ', overruled by you' : ''}: ${oneLine(summary, 300)}`;
  return [
    `Tag ${shortHash(attempt.base)} on ${job.branch} as ${tag}? Nothing is pushed.`,
    undone.length > 0 && `It holds the code of ${listOf(undone, 100)}, which you have rejected, rewound or reopened.`,
    green.length + waived.length === 0 ? 'There is no gate to run.' : `Green: ${plural(green.length, 'gate')}.`,
    flaky.length > 0 && `Flaky: ${listOf(flaky)}.`,
    waived.length > 0 && `Red, and waived by you: ${listOf(waived.map(quoted))}.`,
    ...reports.filter(({ duty }) => duty !== 'notes').map(opinion),
    open.length > 0 && `Not in it, being still open: ${listOf(open)}.`,
    later.length > 0 && `Not in it, having landed later or on another branch: ${listOf(later)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function matter({ job, attempt, errand, config }: ErrandContext<'release'>, sources: Sources): Promise<string[]> {
  // The notes go into the tag, where no weakness belongs.
  const reports = errand.reports.filter(({ duty }) => duty !== 'audit' || partOf(errand).duty !== 'notes');
  const { tag, commits } = await sources.sinceLastTag();
  const before = tag ? `The last release was ${tag}.` : 'It is the first release.';
  const green = resultsOf(attempt).filter(isGreen);
  const gates = [
    ...green.map(({ command, status }) => `${codeSpan(command)} is ${status}`),
    ...errand.waived.map((command) => `${codeSpan(command)} is RED, and the user goes on`),
  ];
  return [
    section('Release', `Your folder holds what is to be released as ${errand.text}. ${before}`),
    section('Its commits', sources.attach('commits.txt', commits.join('\n'))),
    section('Gates', bullets(gates)),
    section('Said so far', bullets(reports.map(({ role, summary }) => `${titleOf(config, role)}: ${summary}`))),
    section('The draft that was sent back', ...job.briefs.map(({ text }) => fenced(text, 'markdown'))),
  ];
}
