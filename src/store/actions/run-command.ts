import { describeError } from '../../base/error-log.ts';
import { EXIT, FileError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { type Line, linesOf } from '../../base/styled/lines.ts';
import { oneLine, plainText } from '../../base/text.ts';
import type { Observer } from '../../commands/errands.ts';
import { codeSpan } from '../../memory/markdown/write.ts';
import type { PutQuestion } from '../../policy/questions/options.ts';
import type { Commands, Dashboard, StoreState } from '../dashboard.ts';
import { keyFault, keyFor } from '../keymap/bindings.ts';
import { questionRound } from '../selectors/questions.ts';
import { isOnBackup } from '../selectors/slots.ts';
import { type OpenQuestion, openDialog } from '../slices/dialog.ts';
import { back, hint, openReader, show, showFeedback } from '../slices/navigation.ts';
import { readWorld } from '../sources/world.ts';

/** What to tell the user. A `Receipt` of the commands is one. */
interface CommandReply {
  notice: string;
  failed?: boolean;
}

export type Work = (api: Commands, project: Project, observer: Observer) => CommandReply | Promise<CommandReply>;

const MOST_FEEDBACK = { lines: 3, characters: 300 };
const MOST_NAME = 200;

/** Calls a command, shows `name` meanwhile and the reply afterwards, and tells whether it worked. */
export async function runCommand(dashboard: Dashboard, name: string, work: Work): Promise<boolean> {
  const { getState, setState, journal } = dashboard;
  const { project } = getState();
  const title = oneLine(name, MOST_NAME);
  journal.remark({ at: Date.now(), type: 'command', text: title });
  setState({ ...showFeedback('busy', title), journal: journal.snapshot() });

  const warnings: string[] = [];
  const { notice, failed } = await dashboard
    .loadApi()
    .then((api) => work(api, project, { warn: (text) => warnings.push(`Warning: ${text}`) }))
    .catch((error): CommandReply => ({ notice: describeError(error), failed: true }));

  const text = plainText([notice.trimEnd(), ...warnings].join('\n'));
  const isLong = text.split('\n').length > MOST_FEEDBACK.lines || text.length > MOST_FEEDBACK.characters;
  const line = text.replaceAll('\n', ' ');
  if (!isLong) journal.remark({ at: Date.now(), type: 'output', text: line });
  const page = { title: `pitwall ${title}`, lines: linesOf(text).map(hanging) };
  const shown = isLong
    ? { ...openReader(getState(), page), feedback: undefined }
    : showFeedback(failed ? 'failed' : 'done', line);
  setState({ ...readWorld(project, getState()), ...shown, journal: journal.snapshot() });
  return !failed;
}

/** A command line that the user typed, or agreed to. The CLI parses it and words the result. */
export async function runCommandLine({ setup }: Dashboard, argv: string[]): Promise<CommandReply> {
  const { code, out, err } = await setup.execute(argv);
  const failed = code !== EXIT.done && code !== EXIT.waiting;
  const said = [out.trimEnd(), err.trimEnd()].filter(Boolean).join('\n');
  return { notice: said || (failed ? 'It failed.' : 'Done.'), failed };
}

export const start = (dashboard: Dashboard, { watch = false } = {}) =>
  runCommand(dashboard, watch ? 'run --watch' : 'run', async (api, project, observer) => {
    await api.startWork(project, { watch }, observer);
    const { status } = readWorld(project, dashboard.getState());
    if (status.state === 'waiting' || (status.state === 'done' && !watch)) return { notice: status.reason };
    return { notice: watch ? 'Watching for new cards until you pause.' : 'Running.' };
  });

export const pauseWork = (dashboard: Dashboard, { now = false } = {}) =>
  runCommand(dashboard, now ? 'pause --now' : 'pause', async (api, project, observer) => {
    const waits = !now && dashboard.getState().status.moving.length > 0;
    await api.pause(project, { now }, observer);
    const key = (action: string) => codeSpan(keyFor(dashboard.getState(), action));
    if (waits) return { notice: `Pausing after the running workers. ${key('pause-now')} stops at once.` };
    return { notice: `Paused, with all work kept. ${key('start')} goes on.` };
  });

export const changeBackup = (dashboard: Dashboard, role: string, use: Parameters<Commands['setBackup']>[1]['use']) =>
  runCommand(dashboard, `backup ${role} ${use}`, (api, project) => api.setBackup(project, { role, use }));

export const toggleBackup = (dashboard: Dashboard, role: string) =>
  changeBackup(dashboard, role, isOnBackup(dashboard.getState(), role) ? 'off' : 'on');

/** Going back to the primary authorizes nothing, so it asks nothing. */
export const offerBackup = (dashboard: Dashboard, role: string) =>
  isOnBackup(dashboard.getState(), role)
    ? changeBackup(dashboard, role, 'off')
    : dashboard.setState(openDialog({ kind: 'backup', role, use: 'on' }));

/** The errand itself is on the screen, so the reply need not repeat it. */
export function errandReply(errand: Awaited<ReturnType<Commands['ask']>>): CommandReply {
  if (errand.kind === 'card-added') return errand;
  return { notice: errand.kind === 'errand-given' ? `${errand.id} has begun.` : `${errand.id} goes on.` };
}

/** A line that is too long goes on under its own indent. */
function hanging(line: string): Line {
  const [lead = ''] = line.match(/^ {0,16}/) ?? [];
  return { lead, body: line.slice(lead.length) };
}

/** The questions of a round follow each other at once, so an answer may come before the last has been taken. */
let answering = Promise.resolve(true);

export const putQuestion = (question: PutQuestion) => (state: StoreState) =>
  openDialog({ kind: 'answer', question, round: questionRound(state, question) })(state);

export function giveAnswer(dashboard: Dashboard, { question, round }: OpenQuestion, option: string, note: string) {
  const { getState, setState } = dashboard;
  const current = asItIsNow(dashboard, question);
  if (option === 'approve' && current && current.document !== question.document) {
    setState(
      hint(
        `It was changed while you read it, so nothing is agreed. Press ${keyFor(getState(), 'answer')} to read it again.`,
      ),
    );
    return false;
  }
  const next = option === 'drop' ? undefined : round[round.findIndex(({ id }) => id === question.id) + 1];
  if (next) setState(openDialog({ kind: 'answer', question: next, round }));
  else if (getState().view === 'proposal') setState(show('board'));
  else if (getState().view === 'questions' && getState().status.questions.length === 1) setState(back);

  answering = answering.then(() =>
    runCommand(dashboard, `answer ${question.id} ${option} ${note}`, async (api, project, observer) => {
      const answered = await api.answerQuestion(project, { id: question.id, option, note, resume: true }, observer);
      if (answered.kind !== 'command-approved') return answered;
      const { notice, failed } = await runCommandLine(dashboard, answered.argv);
      return { notice: `${answered.notice}\n${notice}`, failed };
    }),
  );
  return answering;
}

/** Gives the proposal to the editor, and then puts the question again. */
export async function reviseByHand(dashboard: Dashboard, question: PutQuestion): Promise<void> {
  const { editProposal } = await dashboard.loadApi();
  await editProposal(dashboard.getState().project, question, (file) => dashboard.host.edit(file, 1));
  const edited = asItIsNow(dashboard, question);
  if (edited) dashboard.setState(putQuestion(edited));
}

function asItIsNow({ getState, setState }: Dashboard, { id }: PutQuestion): PutQuestion | undefined {
  setState((state) => readWorld(state.project, state));
  return getState().status.questions.find((question) => question.id === id);
}

/** Opens the editor. While a file is broken, it opens that one instead, at the fault. */
export async function openEditor({ host, getState, setState }: Dashboard, file: string, line = 1): Promise<void> {
  const problem = getState().problem ?? keyFault(getState());
  const place = problem instanceof FileError ? problem.problem : { file, line };
  const status = await host.edit(place.file, place.line);
  if (status !== 0) setState(hint(`The editor ended with status ${status}. Set $EDITOR to one that is installed.`));
}
