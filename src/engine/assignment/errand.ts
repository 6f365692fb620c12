// What the worker on an errand is told in place of a card.
import { stringify } from 'yaml';
import { readUserFile } from '../../base/files.ts';
import { formatClock } from '../../base/format.ts';
import type { Project } from '../../base/project.ts';
import { listOf, oneLine } from '../../base/text.ts';
import { sinceLastTag } from '../../lanes/tags.ts';
import { type Errand, isErrandId } from '../../memory/errands.ts';
import { codeSpan } from '../../memory/markdown-write.ts';
import { decisionsPath, stepsPath } from '../../memory/paths.ts';
import { stateSchema } from '../../memory/state.ts';
import { withoutDefaults } from '../../memory/state-merge.ts';
import { partOf } from '../../policy/cast.ts';
import { nextId } from '../../policy/errands/new-cards.ts';
import { MAX_ROUNDS } from '../../policy/errands/planning.ts';
import { sideEffectsOf } from '../../policy/errands/proposal.ts';
import { cardOf, jobOf, titleOf, type Work } from '../../policy/files.ts';
import { isGreen, resultsOf } from '../../policy/gates.ts';
import { isEvaluator } from '../../policy/profile.ts';
import { describeFinding } from '../../policy/reports.ts';
import { statusOf } from '../../policy/status.ts';
import { followJournal } from '../journal.ts';
import { attach } from './attach.ts';
import { bullets, fenced, paragraphs, section } from './markdown.ts';

interface Place {
  runFolder: string;
  diff: string;
}

type Matter = (project: Project, work: Work, errand: Errand, place: Place) => string[] | Promise<string[]>;

const RECENT_EVENTS = 40;

export async function errandMatter(project: Project, work: Work, errand: Errand, place: Place): Promise<string> {
  const matter = { ask, plan, talk, release, debate }[errand.kind];
  return paragraphs(await matter(project, work, errand, place));
}

const ask: Matter = (_, { card, plan, state, config }, { id, about = '' }, { diff }) => {
  const [step, job] = [cardOf(plan, about), jobOf(state, about)];
  const facts = job?.facts.map(({ role, approach, observed, why }) => {
    return `- ${approach && `${titleOf(config, role)}: ${approach} → `}${why}${observed && `:\n${fenced(observed)}`}`;
  });
  return [
    section(isErrandId(id) ? 'Request' : 'Card', fenced(card.text, 'markdown')),
    section('The step', step && fenced(step.text, 'markdown')),
    section(
      'What has been tried',
      ...(facts ?? []),
      bullets(job?.findings.map(describeFinding) ?? []),
      bullets(job?.notes.map((note) => `The Human: ${oneLine(note)}`) ?? []),
    ),
    section('Its work so far, which is in your folder', diff),
  ];
};

const plan: Matter = (_, work, { text, answers, rounds, proposal }, { runFolder }) => {
  const { config } = work;
  const { cards } = work.plan;
  const listed = cards.map((card) => (card.status === 'done' ? `## ${card.id} — ${card.title} (done)` : card.text));
  const reviewed = [...config.profiles].filter(([, stages]) =>
    stages.some(({ role }) => isEvaluator(config.roles.get(role))),
  );
  const specialists = [...config.roles.values()].filter(
    ({ name, output, writes }) =>
      (output === 'report' || writes === 'targets') &&
      !config.profiles.get(config.profile)?.some(({ role }) => role === name),
  );
  const others = { ...work, state: { ...work.state, errands: [] } };
  return [
    section('Goal', fenced(text)),
    section(
      'The plan so far',
      attach(runFolder, 'STEPS.md', listed.join('\n\n')),
      `The next free ID is ${nextId(others)}.`,
    ),
    section(
      'Settings',
      bullets([
        config.gates.length > 0
          ? `These gates run on every card, so no card repeats them: ${listOf(config.gates.map(codeSpan), 20)}.`
          : 'The project has no gates yet. Give `gates`, and `setup` if tools must be installed.',
        `Profiles: ${reviewed.map(([name, stages]) => `${name} (${stages.map(({ role }) => role).join(', ')})`).join('; ')}. The default is ${config.profile}.`,
      ]),
    ),
    section(
      'Specialists',
      'Most cards need no role. One that builds does the card in place of the usual builder. A card with one that advises, no targets and no command asks only for a report.',
      bullets(
        specialists.map(
          ({ name, writes, when }) => `${name} (${writes === 'targets' ? 'builds' : 'advises'}): ${oneLine(when, 200)}`,
        ),
      ),
    ),
    section(
      'What the Human has answered',
      bullets(answers.map(({ question, answer }) => `${question} → ${oneLine(answer)}`)),
      rounds >= MAX_ROUNDS && 'You have asked enough. Propose now.',
    ),
    section(
      'The proposal so far',
      proposal && 'It has been sent back. Give it again, whole, with the changes that are asked for below.',
      proposal &&
        attach(runFolder, 'proposal.md', [...sideEffectsOf(proposal), proposal.cards, proposal.decisions].join('\n\n')),
    ),
  ];
};

const talk: Matter = (project, work, { text }, { runFolder }) => {
  const { conversation, ...rest } = work.state;
  const events = followJournal(project, 'start')().filter(
    ({ type, step = '' }) => type !== 'settled' && !step.startsWith('main:'),
  );
  const recent = events
    .slice(-RECENT_EVENTS)
    .map(({ at, step = '', text }) => `${formatClock(at, work.now)} ${step} ${oneLine(text, 300)}`);
  const others = {
    ...rest,
    errands: rest.errands.filter(({ kind }) => kind !== 'talk'),
    jobs: rest.jobs.filter((job) => job !== work.job),
  };
  const { questions } = statusOf(work, { engineUp: true, now: work.now });
  return [
    section('STEPS.md', attach(runFolder, 'STEPS.md', readUserFile(stepsPath(project)) ?? '')),
    section(
      'STATE.yaml',
      attach(runFolder, 'STATE.yaml', stringify(withoutDefaults(stateSchema, { ...others, questions }))),
    ),
    section('DECISIONS.md', attach(runFolder, 'DECISIONS.md', readUserFile(decisionsPath(project)) ?? '')),
    section('Recent events', recent.length > 0 && fenced(recent.join('\n'))),
    section('Checkpoint of the earlier conversation', conversation.checkpoint && fenced(conversation.checkpoint)),
    section(
      'The conversation so far',
      ...conversation.turns.flatMap(({ human, main }) => ['Human:', fenced(human), 'You:', fenced(main)]),
    ),
    section('The Human says', fenced(text)),
  ];
};

const debate: Matter = (_, { config }, { text, topics }) => [
  section('Request', fenced(text)),
  section('The list as it is', bullets(config.debate)),
  section('Your list, which was sent back', bullets(topics)),
];

const release: Matter = async (project, { job, config }, errand, { runFolder }) => {
  const { text, waived } = errand;
  // The notes go into the tag, where no weakness belongs.
  const reports = errand.reports.filter(({ duty }) => duty !== 'audit' || partOf(errand)?.duty !== 'notes');
  const { tag, commits } = await sinceLastTag(project, job.base);
  const gates = resultsOf(job)
    .filter(isGreen)
    .map(({ command, status }) => `${codeSpan(command)} is ${status}`);
  return [
    section(
      'Release',
      `Your folder holds what is to be released as ${text}. ${tag ? `The last release was ${tag}.` : 'It is the first release.'}`,
    ),
    section('Its commits', attach(runFolder, 'commits.txt', commits.join('\n'))),
    section(
      'Gates',
      bullets([
        ...gates.slice(0, 50),
        ...waived.map((command) => `${codeSpan(command)} is RED, and the Human goes on`),
      ]),
    ),
    section('Said so far', bullets(reports.map(({ role, summary }) => `${titleOf(config, role)}: ${summary}`))),
    section('The draft that was sent back', ...job.briefs.map(({ text }) => fenced(text, 'markdown'))),
  ];
};
