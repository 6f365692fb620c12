import { UsageError } from '../base/errors.ts';
import { listOf, oneLine, plainText } from '../base/text.ts';
import { MAIN, slotsOf } from '../config/models.ts';
import { describeSlot } from '../config/slot.ts';
import { newJob, type Question } from '../memory/state.ts';
import { addFact, forgetFailures, lastApproach, sendBack } from './attempts.ts';
import { runBudgetReached, stepBudgetReached } from './budget.ts';
import { emptyCandidate, replaceCandidate } from './candidate.ts';
import { closeCouncil } from './council/outcome.ts';
import { recallMembers } from './council/sittings.ts';
import { onErrandAnswer } from './errands/answers.ts';
import { giveErrand } from './errands/orders.ts';
import { cardOf, type Files, jobOf, titleOf, union, type Work, workOf } from './files.ts';
import { drop } from './landing.ts';
import { rolesSharing } from './model-failure.ts';
import { optionLabel, questionTitle } from './options.ts';
import { withdraw } from './questions.ts';
import type { Ruling } from './ruling.ts';
import { CONSULT, optionsOf, usableBackup } from './slots.ts';

const MAX_NOTES = 10;

export function answer(files: Files, id: string, option: string, note: string, now: number): Ruling {
  const state = structuredClone(files.state);
  const draft = { ...files, state };
  const question = findQuestion(draft, id, option);
  const { step, kind } = question;
  const [job, work] = [jobOf(state, step), workOf(draft, step, now)];
  const { label } = optionLabel(question, option, files.config);
  const backups = work && option.startsWith('backup') ? allowBackups(work, question, option === 'backup-always') : '';
  const helper = option.startsWith(CONSULT) ? option.slice(CONSULT.length) : undefined;
  withdraw(state, (each) => each === question);
  if (job) job.outage = undefined;

  if (kind === 'offer' && option === 'accept') acceptOffer(draft, question, now);
  else if (option === 'drop') drop(state, step);
  else if (work) EFFECTS[`${kind} ${helper ? 'retry' : option}`]?.(work, question, note);
  const {
    cards,
    replaced,
    said: more = backups,
  } = work?.errand && option !== 'drop' ? onErrandAnswer(work, work.errand, question, option, note) : {};
  if (helper) {
    const words = `${step} cannot go on. Find out why, and say what its next worker should do.\n${question.text}`;
    giveErrand(draft, { type: 'errand', kind: 'ask', role: helper, step, words }, now);
  }
  if (work && note && kind !== 'planning' && (work.errand || question.role !== MAIN))
    addNote(work, kind === 'blocked' ? `${oneLine(question.text, 300)} Answer: ${note}` : note);

  const status =
    ({ skip: 'skipped', park: 'parked' } as const)[option] ??
    (kind === 'card' && option === 'continue' ? 'open' : undefined);
  const title = `${step}: ${questionTitle(question, files.config)}`;
  const said = `${option} (${label}${more})`;
  return {
    state,
    reply: `${question.id} answered: ${said}.`,
    // Trying again allows nothing new.
    record:
      option === 'retry' && !note
        ? undefined
        : { title, step, question: question.text, answer: said, words: note || undefined, replaced },
    cards,
    card: status && cardOf(files.plan, step) ? { id: step, status } : undefined,
    settings: option === 'restore' ? question.settings : undefined,
  };
}

export function addNote({ job }: Pick<Work, 'job'>, note: string): void {
  job.notes = [...job.notes, plainText(note)].slice(-MAX_NOTES);
}

function findQuestion({ state, config }: Files, id: string, option: string): Question {
  const question = state.questions.find((each) => each.id.toLowerCase() === id.toLowerCase());
  const open = state.questions.map((each) => each.id);
  if (!question)
    throw new UsageError(
      `There is no open question ${id}. ${open.length ? `Open: ${listOf(open, 20)}.` : 'Nothing waits for you.'}`,
    );
  const options = optionsOf(config, question);
  if (!options.includes(option))
    throw new UsageError(`${question.id} has no option "${option}". Choose one of: ${options.join(', ')}.`);
  return question;
}

const EFFECTS: Record<string, (work: Work, question: Question, note: string) => void> = {
  'model-failure retry': ({ job }) => Object.assign(job, { faults: 0 }),
  'baseline continue': ({ job }) => Object.assign(job, { baseline: 'waived' }),
  'blocked retry': ({ job }, { role }, note) => {
    if (role === MAIN && job.kind === 'step')
      job.message = { ...job.message, text: note || undefined, byHuman: Boolean(note), refusals: 1 };
    else job.catchUp = job.kind === 'step';
  },
  'dispute keep': (work) => {
    work.job.disputed = union(work.job.disputed, work.job.protectedTests);
    addNote(work, `${listOf(work.job.protectedTests)} stands as written. Make the code meet it.`);
  },
  'dispute release': release,
  'blocked release': release,
  'limit release': release,
  // The Human may have mended the machine or the branch, so nothing is taken from before.
  'limit retry': ({ job }) => {
    forgetFailures(job);
    Object.assign(job, { gates: undefined, catchUp: job.kind === 'step' });
  },
  'council retry': recallMembers,
  'error retry': recallMembers,
  'council alone': (work) => closeCouncil(work, { heard: false }),
  'no-result retry': ({ job }) => Object.assign(job, { missingResults: 0 }),
  'empty-change retry': (work, { role = '' }) => {
    addFact(work, {
      role,
      approach: '',
      observed: 'No file in scope had changed.',
      why: 'the Human sent back an empty change',
    });
    sendBack(work);
  },
  'empty-change accept': ({ job, card }) => Object.assign(job, { emptyAccepted: card.digest }),
  'empty-change widen': widen,
  'scope widen': widen,
  'scope refuse': ({ job }) =>
    Object.assign(job, { scopeRefused: union(job.scopeRefused, job.wider?.paths ?? []), wider: undefined }),
  'gate retry': ({ job }) => Object.assign(job, { gates: undefined, catchUp: true }),
  'gate repair': ({ job }) => {
    for (const result of job.gates?.results ?? []) if (result.status === 'unusable') result.status = 'red';
  },
  'service retry': ({ job }) => Object.assign(job, { catchUp: job.kind === 'step' }),
  'service repair': (work, { text }) => {
    addFact(work, {
      ...lastApproach(work),
      observed: text,
      why: 'the Human made it part of the step to mend a service',
    });
    sendBack(work);
  },
  'landing retry': ({ job }) => Object.assign(job, { reformats: 0 }),
  'budget continue': (work) => {
    if (stepBudgetReached(work)) work.job.budgetFrom = work.job.spent;
    if (runBudgetReached(work)) work.state.spent = { time: 0 };
  },
};

function release(work: Work): void {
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
    paths: entry.paths.filter((path) => !wider.paths.includes(path)),
  }));
  job.setAside = setAside.filter(({ paths }) => paths.length > 0);
  job.widened = union(job.widened, wider.paths);
  job.gates = { tree: wider.candidate.tree, results: wider.gates };
  Object.assign(job, { wider: undefined, newTests: [] });
}

/** Gives the slots that the yes covers, for the record. */
function allowBackups(work: Work, { role = '', outage }: Question, always: boolean): string {
  const { job, state, config } = work;
  if (!outage) return '';
  const sharing = rolesSharing(work, role, outage.slot, outage).filter((other) =>
    usableBackup(config, other, outage.slot, outage),
  );
  if (always) state.backupAlways = union(state.backupAlways, [role]);
  job.backupAllowed = union(job.backupAllowed, sharing, always ? [] : [role]);
  switchToBackup(work, role);
  const slots = [role, ...sharing].flatMap((each) => {
    const { backup } = slotsOf(config, each);
    return backup ? `${titleOf(config, each)} on ${describeSlot(backup)}` : [];
  });
  return `: ${slots.join(', ')}`;
}

/** Takes effect at once: a try of the primary that is under way is ended. */
export function switchToBackup({ job }: Pick<Work, 'job'>, role: string): void {
  Object.assign(job, {
    onBackup: union(job.onBackup, [role]),
    faults: 0,
    retried: false,
    notBefore: undefined,
    outage: undefined,
  });
  for (const run of job.runs) if (run.role === role && !run.backup && !run.sitting) run.stop = 'you chose the backup';
}

function acceptOffer({ state }: Files, { step, role = '', landed }: Question, now: number): void {
  const job = jobOf(state, step);
  if (job?.landing) throw new UsageError(`${step} is landing just now. Answer again in a moment.`);
  if (job) job.addedRoles = union(job.addedRoles, [role]);
  else if (landed) {
    const { branch, base, commit } = landed;
    const candidate = emptyCandidate(commit, '');
    state.jobs.push(
      newJob({
        id: step,
        kind: 'audit',
        openedAt: now,
        branch,
        base,
        baseline: 'green',
        candidate,
        addedRoles: [role],
      }),
    );
  }
}
