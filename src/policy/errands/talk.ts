// The conversation with Main: each turn is an errand, and what the next one needs stays in the state.

import type { Usage, WorkerResult } from '../../base/contract.ts';
import { clip, oneLine, plainText, quotedForShell } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import { fenced, section } from '../../memory/markdown/write.ts';
import type { ErrandContext } from '../context.ts';
import { forget } from '../jobs/ending.ts';
import { ask, withdraw } from '../questions/ask.ts';
import { commandQuestion } from '../questions/errand/command.ts';
import { describeReview } from '../review/describe.ts';
import { reviewList } from '../review/list.ts';
import { reportOf } from '../runs/reports.ts';
import type { Given } from '../stages/verdict.ts';
import type { Conversation } from '../state/errand.ts';
import type { State } from '../state/state.ts';
import type { ErrandKind } from './kind.ts';
import { launchPart, onDuty } from './parts.ts';

/** The commands that Main's model may put to the user, as it is told of them. */
export const PROPOSABLE = {
  add: '"text" [--target PATH] [--gate COMMAND] [--role ROLE]',
  plan: '"goal"',
  ask: 'ROLE "question" [--step ID]',
  decide: '"title" "decision"',
  answer: 'QUESTION OPTION ["note"]',
  note: 'ID "text"',
  skip: 'ID',
  park: 'ID',
  reopen: 'ID',
  reject: 'ID "why"',
  rewind: 'ID',
  model: 'ROLE HARNESS MODEL',
  run: '',
  pause: '',
  release: '[TAG]',
};

const MAX_COMMANDS = 5;
const MAX_COMMAND = 1500;
const MAX_CHECKPOINT = 4000;
// However large the window, STATE.yaml must stay readable.
const MAX_CONVERSATION = 48_000;
const USUAL_WINDOW = 200_000;
const CHARACTERS_PER_TOKEN = 4;

export const talkErrand: ErrandKind<'talk'> = {
  name: 'talk',
  words: { doing: 'Talking', result: 'Answer' },
  fields: {},
  idPrefix: MAIN,
  // Each turn builds on the one before.
  others: 'queued',
  parts: (config) => [onDuty(config, 'talk')],
  next: (context) => launchPart(context, 'answers you'),
  onResult: onReply,
  matter(context, { attach, memoryFile, recentEvents }) {
    const { errand, state } = context;
    const { checkpoint, turns } = state.conversation;
    const review = state.review.length > 0 && attach('review.txt', describeReview(reviewList(context)));
    const events = recentEvents();
    const files = ['STEPS.md', 'STATE.yaml', 'DECISIONS.md'] as const;
    return [
      ...files.map((name) => section(name, attach(name, memoryFile(name)))),
      section("The user's review, as `pitwall review` prints it", review),
      section('Recent events', events.length > 0 && fenced(events.join('\n'))),
      section('Checkpoint of the earlier conversation', checkpoint && fenced(checkpoint)),
      section(
        'The conversation so far',
        ...turns.flatMap(({ human, main }) => ['User:', fenced(human), 'You:', fenced(main)]),
      ),
      section('The user says', fenced(errand.text)),
    ];
  },
};

function onReply(context: ErrandContext, { role, result, usage }: Given): string | undefined {
  const { state, config, errand, now } = context;
  const { conversation } = state;
  const reply = [reportOf(context, role, result).text, oneLine(result.question ?? '', 1000)]
    .filter(Boolean)
    .join('\n\n');
  if (!reply) return 'Its answer is empty.';
  const proposed = (result.commands ?? []).slice(0, MAX_COMMANDS);
  const commands = proposed.filter(({ argv }) => mayPropose(state, withoutName(argv)));
  const refused = proposed.length - commands.length;
  const main = refused > 0 ? `${reply}\n\n(${refused} of the commands that Main proposed cannot be offered.)` : reply;
  conversation.turns.push({ human: errand.text, main, at: now });
  conversation.context = windowUse(conversation, usage);
  if (pressureOf(conversation, config).level === 'fold' || sizeOf(conversation) > MAX_CONVERSATION)
    fold(conversation, result);

  forget(state, errand.id);
  withdraw(state, ({ kind }) => kind === 'command');
  for (const { argv, why } of commands) {
    const text = `${commandLine(withoutName(argv))}\n${oneLine(why, 400)}`;
    ask(context, commandQuestion, { text, argv: withoutName(argv) });
  }
  return undefined;
}

/** How full Main's window was on the latest turn. */
export function pressureOf({ context }: Conversation, { conversation: limits }: Config) {
  const share = context ? context.tokens / context.window : 0;
  if (share >= limits.fold) return { share, level: 'fold' } as const;
  return { share, level: share >= limits.warn ? 'warn' : 'fine' } as const;
}

export const commandLine = (argv: string[]): string => quotedForShell(['pitwall', ...argv]);

const withoutName = (argv: string[]): string[] => (argv[0] === 'pitwall' ? argv.slice(1) : argv);

/** The user must see all of what would run, so one that would be cut or would hide another is not offered. */
function mayPropose({ questions }: State, argv: string[]): boolean {
  const [name = '', first = ''] = argv;
  const isShownWhole = commandLine(argv).length <= MAX_COMMAND && argv.every((word) => oneLine(word) === word);
  const isAnswerable = questions.some(({ id, kind }) => id === first && kind !== 'command');
  return Object.hasOwn(PROPOSABLE, name) && isShownWhole && (name !== 'answer' || isAnswerable);
}

function windowUse(conversation: Conversation, { contextTokens, contextWindow }: Usage): Conversation['context'] {
  return {
    tokens: contextTokens ?? Math.ceil(sizeOf(conversation) / CHARACTERS_PER_TOKEN),
    window: contextWindow || USUAL_WINDOW,
    estimated: !contextTokens || !contextWindow,
  };
}

/** The latest turn stays, since the user has yet to read it. */
function fold(conversation: Conversation, { checkpoint }: WorkerResult): void {
  const folded = conversation.turns.slice(0, -1);
  if (folded.length === 0) return;
  const gist = folded.map(({ human, main }) => `User: ${oneLine(human, 200)}\nMain: ${oneLine(main, 300)}`);
  const fallback = [conversation.checkpoint, ...gist]
    .join('\n')
    .trim()
    .slice(-MAX_CHECKPOINT)
    .replace(/^[\udc00-\udfff]/, '');
  conversation.checkpoint = clip(plainText(checkpoint ?? '').trim(), MAX_CHECKPOINT) || fallback;
  conversation.turns = conversation.turns.slice(-1);
  conversation.folds += 1;
}

const sizeOf = ({ checkpoint, turns }: Conversation): number =>
  turns.reduce((sum, { human, main }) => sum + human.length + main.length, checkpoint.length);
