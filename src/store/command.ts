import { EXIT, messageOf } from '../base/errors.ts';
import { type Line, linesOf } from '../base/styled/lines.ts';
import { oneLine } from '../base/text.ts';
import { read } from './navigation.ts';
import { readWorld } from './sources/world.ts';
import type { Dashboard } from './state.ts';

const MOST_FEEDBACK_LINES = 3;
const MOST_SHOWN = 200;

/** Runs a command of the CLI, shows what it said, and tells whether it worked. */
export async function command(dashboard: Dashboard, ...argv: string[]): Promise<boolean> {
  const { setup, history, size } = dashboard.getState();
  const line = oneLine(argv.filter((word) => word !== '--').join(' '), MOST_SHOWN);
  history.remark({ at: Date.now(), type: 'command', text: line });
  dashboard.setState({ feedback: { kind: 'busy', text: line, at: Date.now() } });

  const { code, out, err } = await setup.execute(argv).catch((error) => ({ code: 1, out: '', err: messageOf(error) }));
  const worked = code === EXIT.done || code === EXIT.waiting;
  const lines = linesOf([out.trimEnd(), err.trimEnd()].filter(Boolean).join('\n') || (worked ? 'Done.' : 'It failed.'));
  const long = lines.length > MOST_FEEDBACK_LINES || lines.join(' ').length > MOST_FEEDBACK_LINES * size.width;
  const page = lines.map(hanging);
  const text = long ? '' : lines.join(' ');
  if (text) history.remark({ at: Date.now(), type: 'output', text });
  dashboard.setState((state) => ({
    ...readWorld(setup.project, state),
    ...(long && read(state, `pitwall ${line}`, () => page)),
    feedback: long ? undefined : { kind: worked ? 'done' : 'failed', text, at: Date.now() },
  }));
  return worked;
}

/** A line that is too long goes on under its own indent. */
function hanging(line: string): Line {
  const [lead = ''] = line.match(/^ {0,16}/) ?? [];
  return { lead, body: line.slice(lead.length) };
}
