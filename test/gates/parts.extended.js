import { writeFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { guardGate } from '../../src/gates/guards/guard.ts';
import { emptyPartOf, withPartsMarked } from '../../src/gates/guards/parts.ts';
import { scriptsStartedBy } from '../../src/gates/scripts.ts';
import { newGate, write } from '../runners/gate.js';

const FILES = {
  'go.mod': 'module till\ngo 1.20\n',
  'a_test.go': 'package a\nimport "testing"\nfunc TestOld(t *testing.T) {}\n',
  'b/b_test.go': 'package b\nimport "testing"\nfunc TestOther(t *testing.T) {}\n',
  'ci.sh': 'set -e\ngo test -run $1 ./b\ngo test\n',
  Makefile: 'GO = go\ntest:\n\t@$(GO) test -run TestNew\n\t$(GO) test\n',
  'package.json': JSON.stringify({ scripts: { one: 'go test -run TestNew', all: 'go test' } }),
};
const sh = (script, cwd, env) => execaSync('sh', ['-c', `exec 2>&1\n${script}`], { cwd, env, reject: false });

test.skipIf(sh('go version').failed).for([
  ['go test -run TestNew && go test', 'go test -run TestNew'],
  ['go test; go test -run TestNew | tail -5', 'go test -run TestNew'],
  ['go test -run TestOld && (cd b && go test -run TestNew)', 'go test -run TestNew'],
  ['(go test -run TestNew; go test) | tee log', 'go test -run TestNew'],
  ['true & go test -run TestNew && go test', 'go test -run TestNew'],
  ['sh ci.sh TestNew | cat', 'go test -run $1 ./b'],
  ['make', 'go test -run TestNew'],
  ['npm run one && npm run all', 'go test -run TestNew'],
  ['sh ci.sh TestOther', undefined],
  ['go test -run TestOld ./... && go test', undefined],
])('in `%s`, the command that ran no test is %s', async ([command, empty], context) => {
  const gate = newGate([command], context);
  write(gate.cwd, FILES);
  const { script, env, parts } = guardGate(command, gate.cwd, gate.folder);
  const { exitCode, stdout } = sh(script, gate.cwd, env);
  gate.scripts = scriptsStartedBy(command, gate.cwd);
  writeFileSync(gate.log, stdout);
  expect([exitCode, await emptyPartOf(parts, gate)], stdout).toEqual([0, empty]);
});

test.each([
  'go test -run A; exit $?',
  'set -e; go test -run A || echo $?; echo on',
  'set -e; ! go test -run A; (go test -run A || echo $?) | cat',
  '! go test -run A && X=1 env | grep ^X=',
  'go test -run A 2>&1 | grep -c . && echo "$(go test -run B)"',
  'go test -run A <<END || cat <<END\none\nEND\ntwo\nEND',
  'if go test -run A; then echo yes; else echo $?; fi # why',
])('`%s` does the same with its marks', (command) => {
  const run = (script) => sh(`go() { echo ran; return 3; }\n${script}`);
  const [plain, marked] = [run(command), run(withPartsMarked(command, [], 'straight', true))];
  expect(marked.stdout).toContain('[pitwall: command');
  expect([marked.exitCode, marked.stdout.replace(/^\[pitwall.*\n?/gm, '').trim()]).toEqual([
    plain.exitCode,
    plain.stdout,
  ]);
});
