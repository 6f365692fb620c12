// The demo with no screen: the commands that the Human would type, each with its output.

import { EXIT, type ExitCode } from '../base/errors.ts';
import { programCommand } from '../base/package.ts';
import { WISH } from '../demo/acts/planning.ts';
import { DEMO_BANNER, type Demo } from '../demo/set-up.ts';
import { launch } from '../exec/launch.ts';
import { git } from '../lanes/git.ts';
import { commandLine } from '../policy/errands/talking.ts';
import type { Io } from './command.ts';

/** What the Human would type, one command after the other. */
const SESSION = [
  ['plan', WISH],
  ['answer', 'Q1', 'accept'],
  ['answer', 'Q2', 'accept'],
  ['answer', 'Q3', 'approve'],
  ['run', '--wait'],
  ['release'],
  ['answer', 'Q5', 'approve'],
];

/** Typed in a second terminal, once `run` has said that it waits. */
const MEANWHILE = { after: 'pitwall answer Q4 backup-always', argv: ['answer', 'Q4', 'backup'] };

/** Each command gets a process of its own, since it answers a closed terminal by leaving with the work still going. */
export async function playHeadless({ dir }: Demo, io: Io, stop: AbortSignal): Promise<ExitCode> {
  const [node, program] = programCommand('pitwall');

  async function type(argv: string[]): Promise<boolean> {
    if (stop.aborted) return false;
    io.out(`\n$ ${commandLine(argv)}`);
    const following = launch(
      { argv: [node, program, ...argv], cwd: dir, detached: true },
      { stdio: ['ignore', 'pipe', 'pipe'], all: true, cancelSignal: stop },
    );
    for await (const line of following.iterable({ from: 'all' })) {
      io.out(line);
      if (line.includes(MEANWHILE.after) && !(await type(MEANWHILE.argv))) following.kill();
    }
    const { exitCode } = await following;
    return exitCode === EXIT.done || (exitCode === EXIT.waiting && argv[0] !== 'run');
  }

  io.out(`${DEMO_BANNER}\nThe commands after $ are what you would type.`);
  for (const argv of SESSION) if (!(await type(argv))) return stop.aborted ? EXIT.waiting : EXIT.failed;
  io.out(`\n$ git log --oneline --decorate\n${await git(dir, ['log', '--oneline', '--decorate'])}\n`);
  return EXIT.done;
}
