import { EXIT, type ExitCode } from '../../base/errors.ts';
import { programCommand } from '../../base/package.ts';
import { WISH } from '../../demo/acts/errands.ts';
import { DEMO_BANNER, setUpDemo, WATCHABLE_WORD_MS } from '../../demo/set-up.ts';
import { launchProcess } from '../../exec/launch.ts';
import { git } from '../../lanes/git/git.ts';
import { commandLine } from '../../policy/errands/talk.ts';
import { defineCommand, type Io } from '../command.ts';
import { hasScreen, showDashboard } from '../dashboard.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What the user would type, one command after the other. */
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

export const demoCommand = defineCommand({
  summary: 'Watch a sample project run against a scripted model',
  details: 'It works in a temporary folder, and needs no account.',
  flags: { '--headless': 'print plain lines and finish quickly' },
  standalone: true,
  examples: ['demo', 'demo --headless'],
  async run({ flags, io, execute, table }) {
    const isWatched = !flags.headless && hasScreen();
    const stop = new AbortController();
    // With these, no signal ends this process before it has cleaned up.
    for (const signal of SIGNALS) process.on(signal, () => stop.abort());

    const demo = await setUpDemo(isWatched ? WATCHABLE_WORD_MS : 0);
    const inDemo = { ...io, cwd: demo.dir };
    replaceEnvironment(demo.env);
    try {
      if (stop.signal.aborted) return EXIT.waiting;
      if (!isWatched) return await playHeadless(demo.dir, io, stop.signal);
      return await showDashboard({ io: inDemo, execute, table }, { banner: DEMO_BANNER, wish: WISH });
    } finally {
      await execute(['pause', '--now'], { ...inDemo, out() {} });
      await demo.close();
      io.out('The demo has stopped, and its folder is deleted. To begin for real, run `pitwall` in your project.');
    }
  },
});

/** The engine, and each command that the dashboard runs, take their settings from this process's environment. */
function replaceEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

/**
 * The demo with no screen.
 * Each command gets a process of its own, since it answers a closed terminal by leaving with the work still going.
 */
async function playHeadless(dir: string, io: Io, stop: AbortSignal): Promise<ExitCode> {
  const [node, program] = programCommand('pitwall');

  async function type(argv: string[]): Promise<boolean> {
    if (stop.aborted) return false;
    io.out(`\n$ ${commandLine(argv)}`);
    const following = launchProcess(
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
  const ending = () => (stop.aborted ? EXIT.waiting : EXIT.failed);
  for (const argv of SESSION) if (!(await type(argv))) return ending();
  io.out(`\n$ git log --oneline --decorate\n${await git(dir, ['log', '--oneline', '--decorate'])}`);
  if (!(await type(['review']))) return ending();
  io.out('');
  return EXIT.done;
}
