import { execa } from 'execa';
import { EXIT, type ExitCode } from '../../base/errors.ts';
import { programCommand } from '../../base/package.ts';
import { DEMO_BANNER, type Demo, setUpDemo, WATCHABLE_WORD_MS } from '../../demo/set-up.ts';
import type { Command, Invocation, Io } from '../command.ts';
import { showDashboard } from './dashboard.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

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
    return await (hasScreen ? watch({ ...invocation, io: inDemo }, stop.signal) : print(demo, io, stop.signal));
  } finally {
    await execute(['pause', '--now'], quiet(inDemo));
    await demo.close();
    io.out('The demo has stopped, and its folder is deleted. To begin for real, run `pitwall init` in your project.');
  }
};

async function watch(invocation: Invocation, stop: AbortSignal): Promise<ExitCode> {
  const code = await invocation.execute(['run', '--detach'], quiet(invocation.io));
  return code === EXIT.done && !stop.aborted ? showDashboard(invocation, { banner: DEMO_BANNER }) : code;
}

/** `run` gets a process of its own, since it answers a closed terminal by leaving at once with the work still going. */
async function print({ dir }: Demo, io: Io, stop: AbortSignal): Promise<ExitCode> {
  io.out(`${DEMO_BANNER}\n`);
  const [node, program] = programCommand('pitwall');
  const inShop = execa({ cwd: dir, stdin: 'ignore', reject: false });
  const following = inShop(node, [program, 'run'], { detached: true, all: true, cancelSignal: stop });
  for await (const line of following.iterable({ from: 'all' })) io.out(line);
  if (stop.aborted) return EXIT.waiting;
  if ((await following).failed) return EXIT.failed;
  io.out(`\n$ git log --oneline\n${(await inShop`git log --oneline`).stdout}\n`);
  return EXIT.done;
}

/** The engine, and each command that the dashboard runs, take their settings from this process's environment. */
function replaceEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

const quiet = (io: Io): Io => ({ ...io, out() {} });
