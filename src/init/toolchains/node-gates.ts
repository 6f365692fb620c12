// Which scripts of a package.json are its gates.
import { posix } from 'node:path';
import { type Table, union } from '../../base/data.ts';
import { type Call, callsOf, PACKAGE_SCRIPT } from '../../gates/calls/calls.ts';
import { scriptsAt } from '../../gates/calls/package-scripts.ts';
import type { Survey } from '../../gates/calls/survey.ts';
import { ciCalls } from '../commands/ci.ts';
import { whyUnfit } from '../commands/unfit.ts';
import type { Toolchain } from './toolchain.ts';

// Of each list, the first that is fit is taken.
const USUAL_CHECKS = [
  ['typecheck', 'type-check', 'check-types', 'check:types'],
  ['lint', 'lint:ci', 'lint:check'],
  ['format:check', 'check:format', 'fmt:check', 'prettier:check'],
];
const USUAL_TESTS = ['test', 'test:ci', 'test-ci', 'ci:test', 'test:run', 'test:once', 'test:unit', 'unit', 'tests'];

const CHECK = /(^|[:_-])(\w*lint|types?|typecheck|tsc|check|format|fmt|prettier|spell\w*|knip)([:_-]|$)/;
const TEST = /(^|[:_-])(tests?|unit|coverage)([:_-]|$)/;
/** These need more than a clone, or take too long for every change. */
const HEAVY =
  /e2e|integration|browser|cypress|playwright|visual|smoke|live|perf|bench|docker|debug|watch|update|links/i;
const NEEDS_BROWSER = 'needs browsers and a running application';
const PLACEHOLDER = /^\s*(echo\b[^&|;]*|true|exit \d)?\s*(&& exit \d)?$/;

export function scriptGates(survey: Survey, manager: string, dependencies: Table) {
  const scripts = scriptsAt(survey);
  // The name goes into a shell command.
  const names = [...scripts].flatMap(([name, text]) =>
    /^\w[\w:.-]*$/.test(name) && !PLACEHOLDER.test(text) ? name : [],
  );
  const calls = new Map(names.map((name) => [name, callsOf(`npm run ${name}`, survey)]));
  const callsIn = (name: string) => calls.get(name) ?? [];
  const whyNot = (name: string) =>
    whyUnfit(callsIn(name)) ??
    (callsIn(name).some(drivesBrowser) ? NEEDS_BROWSER : undefined) ??
    (runOnce(name) ? undefined : 'waits for changes');
  const isFit = (name: string) => calls.has(name) && !whyNot(name);
  const isTest = (name: string) => TEST.test(name) && !CHECK.test(name) && !HEAVY.test(name) && isFit(name);
  const scriptsAmong = (some: Call[]) =>
    some.flatMap(({ program, args, at }) => (program === PACKAGE_SCRIPT && at === survey ? args : []));
  const isRunByAnother = (name: string, others: string[]) =>
    others.some((other) => other !== name && scriptsAmong(callsIn(other)).includes(name));

  function runOnce(name: string): string | undefined {
    // `bun test` is Bun's own runner.
    const command = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
    const programs = callsIn(name).filter(({ program }) => program !== PACKAGE_SCRIPT);
    const stubborn = programs.filter((call) => optionToRunOnce(call));
    const [last] = stubborn;
    if (!last) return programs.some((call) => watchesOutsideCi(call, dependencies)) ? `CI=true ${command}` : command;
    // An option reaches only the end of the script itself.
    if (stubborn.length > 1 || last !== programs.at(-1) || last.line !== scripts.get(name)) return undefined;
    const headless =
      dependencies['karma-chrome-launcher'] && !/--browsers/.test(last.line) ? ' --browsers=ChromeHeadless' : '';
    return `${command}${manager === 'npm' ? ' --' : ''} ${optionToRunOnce(last)}${headless}`;
  }

  const inCi = union(scriptsAmong(ciCalls(survey))).filter(isFit);
  const usual = USUAL_TESTS.find(isFit);
  const ofCi = inCi.filter(isTest);
  const others = names.filter((name) => name.startsWith('test') && isTest(name));
  const tests = ofCi.length > 0 ? ofCi : usual ? [usual] : others;
  const builds = inCi.includes('build') || (tests.length === 0 && isFit('build'));
  const checks = union(
    builds ? ['build'] : [],
    USUAL_CHECKS.flatMap((list) => list.find(isFit) ?? []),
    inCi.filter((name) => CHECK.test(name) && !HEAVY.test(name) && !tests.includes(name)),
  );
  const commands = (some: string[], all: string[]) =>
    some.flatMap((name) => (isRunByAnother(name, all) ? [] : (runOnce(name) ?? [])));
  const unfit = [...(tests.length > 0 ? [] : ['test']), ...(checks.some((name) => /lint/.test(name)) ? [] : ['lint'])];
  const file = posix.join(survey.folder, 'package.json');
  return {
    checks: commands(checks, [...checks, ...tests]),
    tests: commands(tests, tests),
    notes: unfit.flatMap((name) =>
      calls.has(name) && whyNot(name) ? `The "${name}" script of ${file} ${whyNot(name)}, so it is not a gate.` : [],
    ),
  } satisfies Partial<Toolchain>;
}

const drivesBrowser = ({ program, args }: Call): boolean =>
  ['playwright test', 'cypress run'].includes(`${program} ${args[0]}`);

/** From version 4 on, Vitest needs no telling: it sees that a gate has no terminal. */
function watchesOutsideCi({ program, args }: Call, dependencies: Table): boolean {
  if (/^(react-scripts|craco|react-app-rewired|rescripts)$/.test(program)) return args.includes('test');
  const major = Number(/\d+/.exec(String(dependencies.vitest))?.[0] ?? 0);
  return program === 'vitest' && major < 4 && !args.some((arg) => /^(run|--run|--no-watch|--watch=false)$/.test(arg));
}

/** For the runners that watch unless their command line says otherwise. */
function optionToRunOnce({ program, args }: Call): string | undefined {
  if (args.some((arg) => /^--(no-watch|watch|single-?run)/i.test(arg))) return undefined;
  if (program === 'ng' && args[0] === 'test') return '--watch=false';
  return program === 'karma' && args[0] === 'start' ? '--single-run' : undefined;
}
