import { EXIT } from '../../../base/errors.ts';
import { WISH } from '../../../demo/acts/planning.ts';
import { DEMO_BANNER, setUpDemo, WATCHABLE_WORD_MS } from '../../../demo/set-up.ts';
import type { Io } from '../../command.ts';
import { defineCommand } from '../../command.ts';
import { hasScreen, showDashboard } from '../../dashboard.ts';
import { playHeadless } from '../../headless-demo.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const command = defineCommand({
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

    const demo = await setUpDemo({ wordMs: isWatched ? WATCHABLE_WORD_MS : 0 });
    const inDemo = { ...io, cwd: demo.dir };
    replaceEnvironment(demo.env);
    try {
      if (stop.signal.aborted) return EXIT.waiting;
      if (!isWatched) return await playHeadless(demo, io, stop.signal);
      return await showDashboard({ io: inDemo, execute, table }, { banner: DEMO_BANNER, wish: WISH });
    } finally {
      await execute(['pause', '--now'], quiet(inDemo));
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

const quiet = (io: Io): Io => ({ ...io, out() {} });
