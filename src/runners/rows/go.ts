import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../base/files/paths.ts';
import type { Env } from '../../exec/environment.ts';
import { appended, mentions, operands, valueGiven } from '../arguments.ts';
import { ASKED_FILE, listenToGo } from '../reading/go-output.ts';
import type { Runner } from '../runner.ts';

const VALUED =
  /^--?(C|p|o|count|cpu|parallel|timeout|tags|shuffle|vet|exec|mod|modfile|cover(mode|pkg|profile)|\w+flags|\w+profile|bench|benchtime|format|junitfile|jsonfile)$/;

export const go: Runner = {
  name: 'Go',
  testFiles: ['**/*_test.go'],
  testMarker: '^func[[:space:]]+(Test|Fuzz)[[:alnum:]_]*\\([[:alnum:]_]+[[:space:]]+\\*testing\\.[TF]\\)',
  starts: (program, args) =>
    program === 'go' &&
    operands(args, VALUED)[0] === 'test' &&
    !args.some((arg) => /^--?(test\.)?(c|n|h|help|list|bench|fuzz)(=|$)/.test(arg)) &&
    // The usual way to compile the tests and run none.
    valueGiven(args, /^--?(test\.)?run$/) !== '^$',
  selects: (args) =>
    args.some((arg) => /^--?(test\.)?(run|skip)(=|$)/.test(arg)) ||
    operands(args, VALUED).some((operand) => !/^(test|\.|\.\/\.\.\.|all|\$.*)$/.test(operand)),

  ask({ scripts, env, folder, outputIsRead }): Record<string, string> {
    // A Makefile may pass $(GOFLAGS) to `go build` as arguments.
    if (mentions(scripts, /GOFLAGS/)) return {};
    // Go's cache of results does not see what a test's subprocesses read, so it can pass a test on an earlier tree.
    // Unlike -count and -v, these spellings are known to `go test` alone, and the other commands of `go` ignore them.
    const uncached = appended(env.GOFLAGS || savedFlags(env), '-test.count=1');
    // JSON names every test already, and what `tee` writes may be searched later.
    const isSearched = mentions(scripts, /\btee\b/) && mentions(scripts, /\b(grep|awk|diff|wc)\b/);
    if (outputIsRead || isSearched || mentions(scripts, /gotestsum|\s-json\b/)) return { GOFLAGS: uncached };
    if (!mentions(scripts, /\b(sudo|doas|env +-)|v=false/)) writeFileSync(join(folder, ASKED_FILE), '');
    return { GOFLAGS: appended(uncached, '-test.v') };
  },
  listen: listenToGo,
};

/** What `go env -w` has saved, which the variable would hide. */
function savedFlags({ GOENV, XDG_CONFIG_HOME, HOME = '' }: Env): string | undefined {
  const usual = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const settings = (process.platform !== 'darwin' && XDG_CONFIG_HOME) || join(HOME, usual);
  const path = GOENV || join(settings, 'go/env');
  return isFile(path) ? /^GOFLAGS=(.*)/m.exec(readFileSync(path, 'utf8'))?.[1] : undefined;
}
