import { EXIT } from '../../base/errors.ts';
import { shortHash } from '../../base/format.ts';
import { type Project, runDir } from '../../base/project.ts';
import { listOf, the } from '../../base/text.ts';
import { readFiles } from '../../engine/files.ts';
import { openProject } from '../../engine/project.ts';
import { currentStatus } from '../../engine/public-status.ts';
import { readStepRecord } from '../../engine/step-record.ts';
import { commitOfStep } from '../../lanes/history.ts';
import type { Job } from '../../memory/job.ts';
import type { Card } from '../../memory/plan.ts';
import { tellBreach } from '../../policy/breaches.ts';
import { closingFaults } from '../../policy/closing.ts';
import { decide } from '../../policy/decide.ts';
import { cardFor, errandOf, type Files, jobOf, titleOf, union, workOf } from '../../policy/files.ts';
import { describeRoute, describeStages } from '../../policy/graph/describe.ts';
import { findJobId } from '../../policy/lookup.ts';
import { describeNote } from '../../policy/notes.ts';
import { asksOnlyForReport, profileOf } from '../../policy/profile.ts';
import { unmetDependencies } from '../../policy/schedule.ts';
import { describeSetAside } from '../../policy/set-aside.ts';
import { whereIs } from '../../verify/artifacts.ts';
import type { About, Command } from '../command.ts';
import { describeQuestion, QUOTE_BAR, quoted } from '../print.ts';

export const about: About = {
  usage: '[id]',
  summary: 'Say why the plan, or one step, stands where it does',
  details: 'For a step, it adds the attempts and the evidence.',
  examples: ['why', 'why S3'],
};

export const run: Command = async ({ args: [id], io }) => {
  const project = await openProject(io.cwd);
  const [files, status] = [readFiles(project), currentStatus(project)];
  const ids = id ? [findJobId(files, id)] : union([...files.state.jobs, ...files.state.errands].map((each) => each.id));
  const cards = ids.flatMap((each) => cardFor(files, each) ?? []);
  const questions = status.questions.filter(({ step }) => !id || step === cards[0]?.id);
  const steps = await Promise.all(
    cards.map(
      async (card) => `${card.id} — ${card.title}\n${quoted((await explain(project, files, card)).join('\n'))}`,
    ),
  );
  io.out(
    [
      ...(id ? [] : [status.reason]),
      ...steps,
      ...questions.map((question) => describeQuestion(question, files.config)),
    ].join('\n\n'),
  );
  return EXIT.done;
};

async function explain(project: Project, files: Files, card: Card): Promise<string[]> {
  const [job, now] = [jobOf(files.state, card.id), Date.now()];
  if (job) {
    const work = job.kind === 'step' && workOf(files, job.id, now);
    const faults = work ? closingFaults(work) : [];
    const next = decide(files, now).find(({ step }) => step === card.id)?.reason ?? '';
    return [
      next,
      ...history(project, files, card, job),
      ...(faults.length > 0 ? [`It cannot close yet: ${faults.join('; ')}.`] : []),
    ];
  }
  const turn = files.state.errands.find(({ kind }) => kind === 'talk');
  if (errandOf(files.state, card.id)?.kind === 'talk' && turn?.id !== card.id)
    return [`It waits for Main to answer ${turn?.id}.`];
  if (card.status === 'open') {
    const unmet = unmetDependencies(files, card);
    return [unmet.length > 0 ? `It waits for ${listOf(unmet)}.` : 'It is ready, and opens when a lane is free.'];
  }
  if (card.status !== 'done') return [`It is ${card.status}; \`pitwall reopen ${card.id}\` brings it back.`];
  const record = readStepRecord(project, card.id);
  const commit = record?.commit ?? (await commitOfStep(project, card.id));
  if (!commit && asksOnlyForReport(files.config, card))
    return ['It asked only for a report, which is in DECISIONS.md.'];
  if (!commit) return ['It is marked done in STEPS.md, and no commit of it by Pitwall was found.'];
  return [
    `It landed as ${shortHash(commit)}.`,
    ...(record ? history(project, files, card, record.job) : ['Its logs have been pruned.']),
  ];
}

function history(project: Project, { config }: Files, card: Card, job: Job): string[] {
  const { name, stages, escalated } = profileOf(config, card, job);
  return [
    `Profile: ${name} (${describeStages(config, stages)})${escalated ? `, because ${escalated}` : ''}.`,
    ...describeRoute(config, job),
    ...job.facts.map(({ why, observed }) => `Earlier, ${why}:\n${quoted(observed, QUOTE_BAR)}`),
    ...job.handoffs.flatMap(({ run, role, summary, evidence, note }) => [
      `${titleOf(config, role)} passed it: ${summary}`,
      ...(note ? describeNote(note) : []).map((line) => `  ${line}`),
      ...evidence.map((proof) => `  ${proof.id}  ${whereIs(runDir(project, run), proof)}`),
    ]),
    ...(job.gates?.results ?? []).map(
      ({ command, status, clean }) => `\`${command}\`: ${status}${clean ? ', in a clean lane' : ''}.`,
    ),
    ...job.breaches.map((breach) => tellBreach(config, breach)),
    ...job.setAside.map((entry) => `Set aside from ${the(titleOf(config, entry.role))}: ${describeSetAside([entry])}.`),
  ];
}
