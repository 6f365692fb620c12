// The commands that stay with an errand until it is over or needs the Human.

import { EXIT, type ExitCode } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { The } from '../../base/text.ts';
import { ask, debate, type Observer, plan, release } from '../../commands/errands.ts';
import { answerQuestion } from '../../commands/running.ts';
import { errandOf } from '../../policy/context.ts';
import type { Errand } from '../../policy/errands/kind.ts';
import { isAtRest, questionInTheWay } from '../../policy/errands/waiting.ts';
import { currentState, readFiles } from '../../project/files.ts';
import { followJournal, type JournalEntry } from '../../project/journal.ts';
import { openProject } from '../../project/open.ts';
import { DETACH, defineCommand, type Io } from '../command.ts';
import { follow } from '../following/follow.ts';
import { plainPrinter } from '../following/printers.ts';
import { withSignals } from '../following/signals.ts';

type Attend = (errand: { id: string; notice?: string }) => Promise<ExitCode>;

export const planCommand = defineCommand({
  usage: '[goal...]',
  summary: 'Have the Architect question you and propose cards',
  details: 'Alone, it goes on with the plan under way.',
  flags: { '--file <path>': 'read the goal from a file', ...DETACH },
  examples: ['plan "A CLI that totals a shopping cart"', 'plan --file spec.md'],
  page: 'planning.md',
  async run({ args: [goal], flags, io }) {
    const project = await openProject(io.cwd);
    const file = flags.file === undefined ? undefined : { cwd: io.cwd, path: flags.file };
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      plan(project, { goal, file }, observer).then(attend),
    );
  },
});

export const askCommand = defineCommand({
  usage: '[role] [text...]',
  summary: 'Talk to Main, or consult a specialist',
  flags: {
    '--step <id>': 'the step that it is about',
    '--target <paths>': 'what a role that edits may change',
    ...DETACH,
  },
  examples: ['ask main "Why is S4 stuck?"', 'ask debugger "The export is empty on Mondays" --step S4'],
  page: 'specialists.md',
  async run({ args: [role, text], flags: { step, target, detach }, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach }, async (observer, attend) => {
      const asked = await ask(project, { role, text, step, target }, observer);
      if (asked.kind !== 'card-added') return attend(asked);
      io.out(asked.notice);
      io.out(
        `${The(asked.title)} changes files, so its work is a card that is judged like any other. \`pitwall run\` builds it.`,
      );
      return EXIT.done;
    });
  },
});

export const debateCommand = defineCommand({
  usage: '[hint...]',
  summary: 'Have the Architect propose the topics on which councils meet',
  flags: DETACH,
  examples: ['debate', 'debate "Think of the saved games"'],
  page: 'teams.md#councils',
  async run({ args: [hint], flags, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      debate(project, { hint }, observer).then(attend),
    );
  },
});

export const releaseCommand = defineCommand({
  usage: '[tag]',
  summary: 'Check the tip, draft the notes and, on your yes, make a local tag',
  flags: { '--audit': 'have Security audit it first', ...DETACH },
  examples: ['release', 'release v2.0.0 --audit'],
  page: 'releasing.md',
  async run({ args: [tag], flags, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      release(project, { tag, audit: flags.audit }, observer).then(attend),
    );
  },
});

export const answerCommand = defineCommand({
  usage: '<question> <option> [note...]',
  summary: 'Answer a question',
  details: 'A running engine acts on it at once; otherwise the next `run` does.',
  examples: ['answer Q1 retry', 'answer Q2 answer "Euros only"'],
  page: 'loop.md#questions',
  async run({ args: [id, option, note], io, execute }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io }, async (observer, attend) => {
      const answered = await answerQuestion(project, { id, option, note, resume: !io.standalone }, observer);
      if (answered.kind === 'errand-answered') return attend(answered);
      const waits = answered.kind === 'answered' && !answered.isActedOn;
      io.out(waits ? `${answered.notice} Nothing is running; \`pitwall run\` will act on it.` : answered.notice);
      return answered.kind === 'command-approved' ? execute(answered.argv, io) : EXIT.done;
    });
  },
});

/** `act` gives, resumes or answers an errand, and then hands it to `attend`. */
function withErrand(
  project: Project,
  { io, detach }: { io: Io; detach?: boolean },
  act: (observer: Observer, attend: Attend) => Promise<ExitCode>,
): Promise<ExitCode> {
  const stays = io.standalone && !detach;
  // From before the order, so that nothing of it is missed.
  const journal = followJournal(project, 'now');
  return withSignals(project, { io, stays }, (observer) =>
    act(observer, async ({ id, notice = 'Going on.' }) => {
      io.out(notice);
      if (!stays) return EXIT.done;
      const isNews = ({ step, type, text }: JournalEntry) =>
        step === id && text !== notice && !type.startsWith('question');
      return followErrand(project, io, id, () => journal().filter(isNews));
    }),
  );
}

async function followErrand(project: Project, io: Io, id: string, news: () => JournalEntry[]): Promise<ExitCode> {
  const printer = plainPrinter(io);
  const obstacle = () => questionInTheWay(readFiles(project), id, Date.now());
  const isOver = () => isAtRest(currentState(project), id) || obstacle() !== undefined;
  const status = await follow(project, { news, print: printer.entry, say: io.err, isOver });

  const errand = errandOf(currentState(project), id);
  const held = obstacle();
  const questions = status.questions.filter((each) => each.step === id || each.id === held?.id);
  printer.waiting({ ...status, questions });
  if (held && held.step !== id) io.out(`${id} waits on ${held.id} too.`);
  else if (errand?.paused && !held) io.out(`${id} is paused. \`pitwall ${commandFor(errand)}\` goes on with it.`);
  else if (!errand && /^(plan|side):/.test(id)) io.out(status.reason);
  return errand ? EXIT.waiting : EXIT.done;
}

const commandFor = ({ kind }: Errand): string => (kind === 'talk' ? 'ask' : kind);
