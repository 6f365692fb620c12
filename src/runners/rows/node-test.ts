import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { appended, hasOption, mentions, narrows, operands } from '../arguments.ts';
import { NODE_TEST_HOOK } from '../hooks/node-test.ts';
import { recordedRuns, withUnrecorded } from '../reading/events.ts';
import { listenToSpec } from '../reading/node-spec.ts';
import { listenToTap } from '../reading/tap-stream.ts';
import { JS_TEST_MARKER, type Runner } from '../runner.ts';

const VALUED =
  /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file|(experimental-)?test-(reporter.*|concurrency|timeout|isolation|shard|global-setup|coverage-.*)))$/;

export const nodeTest: Runner = {
  name: 'node:test',
  testFiles: ['**/*[._-]test.*[jt]s', '**/*.spec.*[jt]s', '**/test-*.*[jt]s', '**/test.*[jt]s', '**/test/**/*.*[jt]s'],
  testMarker: JS_TEST_MARKER,
  starts: (program, args) =>
    /^(node|nodejs|tsx)$/.test(program) && hasTestOption(args) && !hasOption(args, '--help -h --version -v'),
  selects: (args) =>
    hasOption(args, '--test-name-pattern --test-skip-pattern --test-only --test-shard') ||
    operands(args, VALUED).some(narrows),

  ask({ scripts, env, folder }): Record<string, string> {
    // The permission model would refuse to load the hook.
    if (mentions([...scripts, env.NODE_OPTIONS ?? ''], /--(experimental-)?permission\b/)) return {};
    // Coverage leaves out what lies in a node_modules.
    mkdirSync(join(folder, 'node_modules'), { recursive: true });
    const hook = join(folder, 'node_modules/node-test.cjs');
    writeFileSync(hook, NODE_TEST_HOOK);
    const option = `--require=${/^[\w./-]+$/.test(hook) ? hook : `"${hook.replace(/["\\]/g, '\\$&')}"`}`;
    return { NODE_OPTIONS: appended(env.NODE_OPTIONS, option), PITWALL_NODE_TEST: option };
  },

  listen({ commands }) {
    const [tap, spec] = [listenToTap(), listenToSpec(commands.length > 0)];
    return {
      hear(line) {
        tap.hear(line);
        spec.hear(line);
      },
      isRunning: () => tap.isRunning() || spec.isRunning(),
      end: () => [...tap.end().filter((run) => run.isNode), ...spec.end()],
    };
  },

  collect(gate, heard) {
    const runs = withUnrecorded(recordedRuns(gate, 'node'), heard, gate);
    // The runner does not notice a test file that exits half way, so each file's own process says whether it ended.
    const isCut = runs.length > 0 && recordedRuns(gate, 'cut').some((file) => !file.finished);
    return isCut ? runs.map((run) => ({ ...run, finished: false })) : runs;
  },
};

/** After a script's name, `--test` is that script's own option. */
const hasTestOption = (args: string[]): boolean =>
  args.includes('--test') && !operands(args.slice(0, args.indexOf('--test')), VALUED).some((word) => /[./]/.test(word));
