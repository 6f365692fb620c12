import { UsageError } from '../base/errors.ts';
import { listOf, oneLine } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import { newJob } from '../memory/job.ts';
import type { CardStatus } from '../memory/plan.ts';
import type { Question } from '../memory/question.ts';
import { ANSWER_EFFECTS, addNote } from './answer-effects.ts';
import { allowBackups } from './backups.ts';
import { emptyCandidate } from './candidate.ts';
import { drop } from './ending.ts';
import { onErrandAnswer } from './errands/answers.ts';
import { giveErrand } from './errands/orders.ts';
import { cardOf, type Files, jobOf, union, workOf } from './files.ts';
import { CONSULT, optionLabel, optionsOf, questionTitle } from './options.ts';
import { withdraw } from './questions.ts';
import type { Ruling } from './ruling.ts';

const QUOTES_OUTPUT: Question['kind'][] = [
  'baseline',
  'limit',
  'gate',
  'service',
  'landing',
  'not-ready',
  'access',
  'error',
  'findings',
];

/** Changes a draft of the state. */
export function answer(draft: Files, id: string, option: string, note: string, now: number): Ruling {
  const { state, plan, config } = draft;
  const question = findQuestion(draft, id, option);
  const { step, kind } = question;
  const [job, work] = [jobOf(state, step), workOf(draft, step, now)];
  const { label: words, detail: what } = optionLabel(question, option, config);
  const label = option === 'grant' ? `${words}: ${what}` : words;
  const backups = work && option.startsWith('backup') ? allowBackups(work, question, option === 'backup-always') : '';
  const helper = option.startsWith(CONSULT) ? option.slice(CONSULT.length) : undefined;
  withdraw(state, (each) => each === question);
  if (job) job.outage = undefined;

  if (kind === 'offer' && option === 'accept') acceptOffer(draft, question, now);
  else if (option === 'drop') drop(state, step);
  else if (work) ANSWER_EFFECTS[`${kind} ${helper ? 'retry' : option}`]?.(work, question, note);
  const {
    cards,
    replaced,
    said: detail,
  } = work?.errand && option !== 'drop' ? onErrandAnswer(work, work.errand, question, option, note) : {};
  if (helper) {
    const words = `${step} cannot go on. Find out why, and say what its next worker should do.\n${question.text}`;
    giveErrand(draft, { type: 'errand', kind: 'ask', role: helper, step, words }, now);
  }
  if (work && note && kind !== 'planning' && (work.errand || question.role !== MAIN))
    addNote(work, kind === 'blocked' ? `${oneLine(question.text, 300)} Answer: ${note}` : note);

  const status = cardStatusAfter(question, option);
  const title = `${step}: ${questionTitle(question, config)}`;
  const said = `${option} (${label}${detail ?? backups})`;
  return {
    state,
    reply: `${question.id} answered: ${said}.`,
    // Trying again allows nothing new.
    record:
      option === 'retry' && !note
        ? undefined
        : {
            title,
            step,
            question: inOwnWords(question) || undefined,
            answer: said,
            words: note || undefined,
            replaced,
          },
    cards,
    card: status && cardOf(plan, step) ? { id: step, status } : undefined,
    settings: option === 'restore' ? question.settings : undefined,
    granted: option === 'grant' ? question.access : undefined,
    waivesSandbox: option === 'without',
    droppedGates: option === 'accept' ? question.gates : undefined,
  };
}

/** The record is committed, so it holds none of the output that follows the first line of these questions. */
function inOwnWords({ kind, role, text, failures = [] }: Question): string {
  if (!QUOTES_OUTPUT.includes(kind)) return text;
  // These quote an audit, whose weaknesses are not to be committed.
  if (kind === 'findings' || (kind === 'not-ready' && role)) return '';
  const tests = failures.flatMap(({ tests }) => tests);
  return [text.split('\n')[0], tests.length > 0 && `Failing: ${listOf(tests, 100)}.`].filter(Boolean).join('\n');
}

function cardStatusAfter({ kind }: Question, option: string): CardStatus | undefined {
  if (option === 'skip') return 'skipped';
  if (option === 'park') return 'parked';
  return kind === 'card' && option === 'continue' ? 'open' : undefined;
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
