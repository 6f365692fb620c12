// What each option of a step's questions does to a draft of its job.
import { isAmong } from '../base/path-lists.ts';
import { assign } from '../base/record.ts';
import { listOf, plainText } from '../base/text.ts';
import { allOf } from '../config/access.ts';
import { MAIN } from '../config/models.ts';
import type { Question } from '../memory/question.ts';
import { addFact, forgetFailures, lastApproach, sendBack } from './attempts.ts';
import { runBudgetReached, stepBudgetReached } from './budget.ts';
import { replaceCandidate } from './candidate.ts';
import { addChecksFromGates } from './checks.ts';
import { closeCouncil } from './council/outcome.ts';
import { recallMembers } from './council/sittings.ts';
import { union, type Work } from './files.ts';
import { acceptFailures } from './known-failures.ts';

const MAX_NOTES = 10;

export function addNote({ job }: Pick<Work, 'job'>, note: string): void {
  job.notes = [...job.notes, plainText(note)].slice(-MAX_NOTES);
}

type KindAndOption = `${Question['kind']} ${string}`;

export const ANSWER_EFFECTS: Record<KindAndOption, (work: Work, question: Question, note: string) => void> = {
  'model-failure retry': ({ job }) => assign(job, { faults: 0 }),
  'baseline continue': ({ job, state }, { failures = [] }) => {
    job.baseline = 'waived';
    acceptFailures(state, failures);
  },
  'blocked retry': ({ job }, { role }, note) => {
    if (role === MAIN && job.kind === 'step')
      job.message = { ...job.message, text: note || undefined, byHuman: Boolean(note), refusals: 1 };
    else job.catchUp = job.kind === 'step';
  },
  'dispute keep': (work) => {
    work.job.disputed = union(work.job.disputed, work.job.protectedTests);
    addNote(work, `${listOf(work.job.protectedTests)} stands as written. Make the code meet it.`);
  },
  'dispute release': releaseTests,
  'blocked release': releaseTests,
  'limit release': releaseTests,
  // The Human may have mended the machine or the branch, so nothing is taken from before.
  'limit retry': ({ job }) => {
    forgetFailures(job);
    assign(job, { gates: undefined, catchUp: job.kind === 'step' });
  },
  'council retry': recallMembers,
  'error retry': recallMembers,
  'council alone': (work) => closeCouncil(work, { heard: false }),
  'no-result retry': ({ job }) => assign(job, { missingResults: 0 }),
  'empty-change retry': (work, { role = '' }) => {
    addFact(work, {
      role,
      approach: '',
      observed: 'No file in scope had changed.',
      why: 'the Human sent back an empty change',
    });
    sendBack(work);
  },
  'empty-change accept': ({ job, card }) => assign(job, { emptyAccepted: card.digest }),
  'empty-change widen': widen,
  'scope widen': widen,
  'scope refuse': (work) => {
    const { job } = work;
    const { paths = [], role = '', needed } = job.wider ?? {};
    assign(job, { scopeRefused: union(job.scopeRefused, paths), wider: undefined });
    if (!needed) return;
    addFact(work, { ...lastApproach(work), observed: '', why: `the Human refused the change to ${listOf(paths)}` });
    sendBack(work, role);
  },
  'access grant': ({ job }) => assign(job, { gates: undefined }),
  'access refuse': ({ state }, { access }) => assign(state, { refused: allOf(state.refused, access) }),
  'gate retry': ({ job }) => assign(job, { gates: undefined, catchUp: true }),
  'gate repair': ({ job }) => {
    for (const result of job.gates?.results ?? []) if (result.status === 'unusable') result.status = 'red';
  },
  'service retry': ({ job }) => assign(job, { catchUp: job.kind === 'step' }),
  'service repair': (work, { text }) => {
    addFact(work, {
      ...lastApproach(work),
      observed: text,
      why: 'the Human made it part of the step to mend a service',
    });
    sendBack(work);
  },
  'landing retry': ({ job }) => assign(job, { reformats: 0 }),
  'budget continue': (work) => {
    if (stepBudgetReached(work)) work.job.budgetFrom = work.job.spent;
    if (runBudgetReached(work)) work.state.spent = { time: 0 };
  },
};

function releaseTests(work: Work): void {
  addNote(work, `You may change ${listOf(work.job.protectedTests)}.`);
  forgetFailures(work.job);
  work.job.protectedTests = [];
}

/** Restores what was set aside, with no new run. */
function widen(work: Work): void {
  const { job } = work;
  const { wider } = job;
  if (!wider) return;
  const own = job.handoffs.findLast(({ role, holdsFor }) => role === wider.role && holdsFor === job.candidate.tree);
  replaceCandidate(work, wider.candidate, { harmless: false });
  // Its author gave its verdict with these changes in place.
  if (own) own.holdsFor = wider.candidate.tree;
  for (const proof of own?.evidence ?? []) if (proof.found === 'aside') proof.found = 'diff';
  const setAside = job.setAside.map((entry) => ({
    ...entry,
    paths: entry.paths.filter((path) => !isAmong(wider.paths, path)),
  }));
  job.setAside = setAside.filter(({ paths }) => paths.length > 0);
  job.widened = union(job.widened, wider.paths);
  job.gates = { tree: wider.candidate.tree, results: wider.gates };
  addChecksFromGates(work, wider.gates);
  assign(job, { wider: undefined, newTests: [] });
}
