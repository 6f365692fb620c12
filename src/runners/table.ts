import { applySplices, insertion } from '../base/text.ts';
import { placedIn, type StartedProgram, SUBSTITUTION, startedIn } from './commands.ts';
import { cargo } from './rows/cargo.ts';
import { dotnet } from './rows/dotnet.ts';
import { go } from './rows/go.ts';
import { gradle } from './rows/gradle.ts';
import { jest } from './rows/jest.ts';
import { junit } from './rows/junit.ts';
import { maven } from './rows/maven.ts';
import { nodeTest } from './rows/node-test.ts';
import { phpunit } from './rows/phpunit.ts';
import { pytest } from './rows/pytest.ts';
import { rspec } from './rows/rspec.ts';
import { tap } from './rows/tap.ts';
import { unittest } from './rows/unittest.ts';
import { vitest } from './rows/vitest.ts';
import { hasOption, type Runner } from './runner.ts';

export type { Runner };

export const RUNNERS: Runner[] = [
  nodeTest,
  vitest,
  jest,
  pytest,
  unittest,
  go,
  cargo,
  maven,
  gradle,
  dotnet,
  rspec,
  phpunit,
  tap,
  junit,
];

/** The runners that these scripts start in order to run tests. */
export function runnersIn(scripts: string[]): Runner[] {
  const started = startedIn(scripts);
  return RUNNERS.filter((runner) => commandsStarting(runner, started).length > 0);
}

export const commandsStarting = (runner: Runner, started: StartedProgram[]): StartedProgram[] =>
  started.filter(({ program, args }) => runner.starts(program, args));

/** Whether the command picks certain tests, rather than all there are. */
export function selectsTests(command: string): boolean {
  const started = startedIn([command]);
  const selects = (runner: Runner) =>
    commandsStarting(runner, started).some(({ program, args }) => runner.selects(args, program));
  return started.some(selectsThroughScript) || RUNNERS.some(selects);
}

/** `npm test -- -t refund` does not say which runner gets the arguments. */
function selectsThroughScript({ program, args }: StartedProgram): boolean {
  const at = args.findIndex((arg) => /^(t|test(:.*)?)$/.test(arg));
  if (!/^(npm|pnpm|yarn)$/.test(program) || at === -1) return false;
  const passed = args.slice(at + 1);
  if (program === 'npm') passed.splice(0, passed.includes('--') ? passed.indexOf('--') : passed.length);
  const hasPattern = hasOption(passed, '-g --grep --test-name-pattern');
  return hasPattern || [vitest, jest].every((runner) => runner.selects(passed, runner.name));
}

/** The command, changed only where the environment cannot ask a runner to go on after a failure. */
export function withoutFailFast(command: string): string {
  const splices = placedIn(command).flatMap(({ node, text, takers }) => {
    const [wanted] = startedIn([text]).flatMap(({ program, args }) =>
      RUNNERS.flatMap((runner) => (runner.starts(program, args) && runner.goOn?.(program, args)) || []),
    );
    const word = wanted && node.args.find((arg) => arg.text === wanted.after);
    return wanted && word && !takers.includes(SUBSTITUTION) ? insertion(word.end, ` ${wanted.option}`) : [];
  });
  return applySplices(command, splices);
}
