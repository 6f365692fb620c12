// A project's own way of checking itself, for where the toolchains have found none.
import { quotedForShell } from '../../base/text.ts';
import { findProgram } from '../../exec/find-program.ts';
import { type Call, callsOf, callsOfTarget, fileRunBy, MAKEFILES } from '../../gates/calls/calls.ts';
import type { Survey } from '../../gates/calls/survey.ts';
import { ciCalls, isPlain } from '../commands/ci.ts';
import { isFit } from '../commands/unfit.ts';
import { startScript, type Toolchain } from './toolchain.ts';

const SHELLS_OWN = /^(echo|exit|set|test|\[|export|printf|true|:|make)$/;

export function make(survey: Survey, found: Toolchain[]): Toolchain | undefined {
  const manifest = survey.files.find((file) => MAKEFILES.includes(file));
  if (!manifest) return undefined;
  const lacks = (kind: 'tests' | 'checks') => found.every((toolchain) => !toolchain[kind]?.length);
  const target = lacks('tests') && ['test', 'tests', 'check'].find((name) => isFit(callsOfTarget(survey, name)));
  const linting = callsOfTarget(survey, 'lint');
  // No setup installs what a recipe starts.
  const canRun = (call: Call) => SHELLS_OWN.test(call.program) || fileRunBy(call) || findProgram(call.program);
  const lints = lacks('checks') && isFit(linting) && linting.every(canRun);
  const builds = !target && lacks('tests') && lacks('checks') && isFit(callsOf('make', survey));
  const checks = [...(builds ? ['make'] : []), ...(lints ? ['make lint'] : [])];
  return target || checks.length > 0
    ? { name: 'make', manifest, checks, tests: target ? [`make ${target}`] : [] }
    : undefined;
}

const TEST_COMMAND =
  /^((mix|swift|deno|dart|flutter|sbt|stack|cabal|lein|bazel|just|task|gleam|forge|bun) test|zig build test|deno task test|dune (run)?test|bats|prove)( |$)/;
const TEST_SCRIPT = /^(run[-_]?)?(unit[-_]?)?tests?(\.sh)?$/;

export function ciTests(survey: Survey, found: Toolchain[]): Toolchain | undefined {
  if (found.some(({ tests }) => tests.length > 0)) return undefined;
  for (const call of ciCalls(survey).filter(isPlain)) {
    const { program, args } = call;
    const file = TEST_SCRIPT.test(program) ? fileRunBy(call) : undefined;
    if (!file && !TEST_COMMAND.test([program, ...args].join(' '))) continue;
    const command = `${file ? startScript(survey, file, 'bash') : program} ${quotedForShell(args)}`.trim();
    const setup = program === 'mix' ? ['mix deps.get'] : [];
    if (isFit(callsOf(command, survey))) return { name: 'tests in CI', manifest: file ?? '.', setup, tests: [command] };
  }
  return undefined;
}
