import { posix } from 'node:path';

import { findProgram } from '../../exec/find-program.ts';
import { callsOfTarget } from '../../gates/calls/calls.ts';
import { hasFile, pathBetween, type Survey } from '../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../commands/ci.ts';
import type { Toolchain } from './toolchain.ts';

export function go(survey: Survey): Toolchain | undefined {
  const isWorkspace = survey.has('go.work');
  const module = survey.upward().find((folder) => folder.has('go.mod'));
  // Both commands fail where there is no package.
  if (!(isWorkspace || module) || !hasFile(survey, /\.go$/)) return undefined;
  // `./...` reaches no other module. Go is asked for them, so that one that a step adds is tested too.
  const packages = isWorkspace ? "$(go list -m -f '{{.Dir}}/...')" : './...';
  const hints = [...ciCalls(survey), ...callsOfTarget(survey, 'lint')];
  const runs = (program: string) => hints.some((call) => call.program === program);
  const testing = argsAmong(ciCalls(survey), /^go$/).find(([verb]) => verb === 'test') ?? [];
  const options = ['-race', '-short'].filter((option) => testing.includes(option));
  const linters = [
    ...(runs('golangci-lint') || hasFile(survey, /^\.golangci\.\w+$/) ? [['golangci-lint', 'run']] : []),
    ...(runs('staticcheck') || survey.has('staticcheck.conf') ? [['staticcheck']] : []),
  ];
  const isInstalled = ([program = '']: string[]) => findProgram(program);
  return {
    name: 'go',
    manifest: isWorkspace ? 'go.work' : posix.join(pathBetween(survey, module ?? survey), 'go.mod'),
    checks: [
      ...(runs('gofmt') && !survey.has('vendor') ? ['! gofmt -l . | grep .'] : []),
      `go vet ${packages}`,
      ...linters.filter(isInstalled).map((words) => `${words.join(' ')} ${packages}`),
    ],
    tests: [['go test', ...options, packages].join(' ')],
    notes: linters.flatMap((words) =>
      isInstalled(words) ? [] : `The project uses ${words[0]}, which is not installed, so it is not a gate.`,
    ),
    covers: (inner) => isWorkspace || !inner.has('go.mod'),
  };
}
