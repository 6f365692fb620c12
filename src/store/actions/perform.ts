import { describeError } from '../../base/error-log.ts';
import { EXIT } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { oneLine, plainText } from '../../base/text.ts';
import type { Observer } from '../../commands/errands.ts';
import { say } from '../slices/feedback.ts';
import { read } from '../slices/navigation.ts';
import { readWorld } from '../sources/world.ts';
import type { Api, Dashboard } from '../state.ts';

/** What to tell the Human. A `Receipt` of the commands is one. */
export interface Reply {
  notice: string;
  failed?: boolean;
}

export type Work = (api: Api, project: Project, observer: Observer) => Reply | Promise<Reply>;

const MOST_FEEDBACK = { lines: 3, characters: 300 };
const MOST_NAME = 200;

/** Calls a command, shows `name` meanwhile and the reply afterwards, and tells whether it worked. */
export async function perform(dashboard: Dashboard, name: string, work: Work): Promise<boolean> {
  const { getState, setState, journal } = dashboard;
  const { project } = getState();
  const title = oneLine(name, MOST_NAME);
  journal.remark({ at: Date.now(), type: 'command', text: title });
  setState({ ...say('busy', title), journal: journal.snapshot() });

  const warnings: string[] = [];
  const { notice, failed } = await dashboard
    .loadApi()
    .then((api) => work(api, project, { warn: (text) => warnings.push(`Warning: ${text}`) }))
    .catch((error): Reply => ({ notice: describeError(error), failed: true }));

  const text = plainText([notice.trimEnd(), ...warnings].join('\n'));
  const isLong = text.split('\n').length > MOST_FEEDBACK.lines || text.length > MOST_FEEDBACK.characters;
  const line = text.replaceAll('\n', ' ');
  if (!isLong) journal.remark({ at: Date.now(), type: 'output', text: line });
  const shown = isLong
    ? { ...read(getState(), { kind: 'text', title: `pitwall ${title}`, text }), feedback: undefined }
    : say(failed ? 'failed' : 'done', line);
  setState({ ...readWorld(project, getState()), ...shown, journal: journal.snapshot() });
  return !failed;
}

/** A command line that the Human typed, or agreed to. The CLI parses it and words the result. */
export async function execute({ setup }: Dashboard, argv: string[]): Promise<Reply> {
  const { code, out, err } = await setup.execute(argv);
  const failed = code !== EXIT.done && code !== EXIT.waiting;
  const said = [out.trimEnd(), err.trimEnd()].filter(Boolean).join('\n');
  return { notice: said || (failed ? 'It failed.' : 'Done.'), failed };
}
