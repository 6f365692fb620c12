import { execa } from 'execa';
import { EXIT, type ExitCode } from '../../base/errors.ts';
import { programCommand } from '../../base/package.ts';
import { WISH } from '../../demo/acts/planning.ts';
import { DEMO_BANNER, type Demo, setUpDemo, WATCHABLE_WORD_MS } from '../../demo/set-up.ts';
import { commandLine } from '../../policy/errands/talking.ts';
import type { About, Command, Io } from '../command.ts';
import { showDashboard } from '../dashboard.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const about: About = {
  summary: 'Watch a sample project run against a scripted model',
  details: 'It works in a temporary folder, and needs no account.',
  flags: { '--headless': 'print plain lines and finish quickly' },
  standalone: true,
  examples: ['demo', 'demo --headless'],
};

export const run: Command = async (invocation) => {
  const { flags, io, execute } = invocation;
  const hasScreen = !flags.headless && process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  const stop = new AbortController();
  // With these, no signal ends this process before it has cleaned up.
  for (const signal of SIGNALS) process.on(signal, () => stop.abort());

  const demo = await setUpDemo({ wordMs: hasScreen ? WATCHABLE_WORD_MS : 0 });
  const inDemo = { ...io, cwd: demo.dir };
  replaceEnvironment(demo.env);
  try {
    if (stop.signal.aborted) return EXIT.waiting;
    if (!hasScreen) return await print(demo, io, stop.signal);
    return await showDashboard({ ...invocation, io: inDemo }, { banner: DEMO_BANNER, wish: WISH });
  } finally {
    await execute(['pause', '--now'], quiet(inDemo));
    await demo.close();
    io.out('The demo has stopped, and its folder is deleted. To begin for real, run `pitwall` in your project.');
  }
};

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
async function print({ dir }: Demo, io: Io, stop: AbortSignal): Promise<ExitCode> {
  const [node, program] = programCommand('pitwall');
  const inShop = execa({ cwd: dir, stdin: 'ignore', reject: false });

  async function type(argv: string[]): Promise<boolean> {
    if (stop.aborted) return false;
    io.out(`\n$ ${commandLine(argv)}`);
    const following = inShop(node, [program, ...argv], { detached: true, all: true, cancelSignal: stop });
    for await (const line of following.iterable({ from: 'all' })) {
      io.out(line);
      if (line.includes(MEANWHILE.after) && !(await type(MEANWHILE.argv))) following.kill();
    }
    const { exitCode } = await following;
    return exitCode === EXIT.done || (exitCode === EXIT.waiting && argv[0] !== 'run');
  }

  io.out(`${DEMO_BANNER}\nThe commands after $ are what you would type.`);
  for (const argv of SESSION) if (!(await type(argv))) return stop.aborted ? EXIT.waiting : EXIT.failed;
  io.out(`\n$ git log --oneline --decorate\n${(await inShop`git log --oneline --decorate`).stdout}\n`);
  return EXIT.done;
}

/** The engine, and each command that the dashboard runs, take their settings from this process's environment. */
function replaceEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

const quiet = (io: Io): Io => ({ ...io, out() {} });
