import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withoutHiddenFailures } from '../../src/gates/guards/pipes.ts';
import { folderWith } from '../memory/support.js';

const FILES = {
  run: 'printf "a\\nb\\nc\\n"; exit $1',
  long: 'seq 1 200000 || exit 141; exit $1',
  endless: 'yes',
};

// macOS has bash for its /bin/sh.
describe.each(['/bin/sh', '/bin/bash'].filter(existsSync))('under %s', (shell) => {
  function run(line) {
    const options = { cwd: folderWith(FILES), encoding: 'utf8', maxBuffer: 2 ** 26, argv0: 'sh' };
    const { status, stdout, stderr } = spawnSync(shell, ['-c', line], options);
    return { status, stdout, stderr };
  }

  test.each([
    'sh run N | cat',
    'sh run N 2>&1 | tee out | sed s/a/x/ | sort -r | uniq | cut -c1 | tr b y',
    "sh run N | awk '{ print $1 }' # a remark",
    'sh run N | grep -v b | nl',
    'sh run N | grep nothing | cat',
    'sh run N |\n  /bin/cat',
    'sh run N | env LC_ALL=C sort',
    'sh run N | tail -1 | tee out',
    'echo é && sh run N | cat',
    'false || sh run N | cat',
    'true; (sh run N | cat)',
    '{ sh run N | cat; } | cat',
    '(sh run N)|cat',
    'for x in 1 2; do sh run N | cat; done',
    'if true; then sh run N | cat; fi',
    'case x in x) sh run N | cat;; esac',
    'f() { sh run N | tail -1; }; f',
    'echo in | sh run N | cat',
    "sh -c 'sh run N | cat'",
    `env A=1 sh -ec "sh -c 'sh run N | cat'" | cat`,
    'code=N; sh -c "echo \\$0 \\"a  b\\"; sh run $code | cat" name',
    'sh <<EOF | cat\necho "a | tail"; exit N\nEOF',
    'exec 9>&1 8>&1; { echo a >&9; echo b >&8; exit N; } | cat',
    'false; { echo $?; exit N; } | cat',
    'sh long N | head -1 | tee out',
    'sh long N | sed 2q',
    'sh long N | grep -m1 7 | cat',
  ])('%j prints the same, and has the status of its command', (line) => {
    for (const status of [0, 3]) {
      const written = line.replace('N', status);
      const before = run(written);
      expect(before.status).toBe(0);
      expect(run(withoutHiddenFailures(written))).toEqual({ ...before, status });
    }
  });

  test.each([
    ['sh run 3 | tail -1 && echo next', 3, 'a\nb\nc\n'],
    ['sh run 3 | head -n 2 | tail -n 1', 3, 'a\nb\nc\n'],
    ['sh run 3 | tail -1 > out || cat out', 0, 'c\n'],
    ['sh run 3 | tee out | tail -1 >/dev/null || cat out', 0, 'a\nb\nc\n'],
    ['{ sh run 0 | head -1; } > out; cat out', 0, 'a\n'],
    ['exec 3>&1 > out; sh run 0 | head -1; cat out >&3', 0, 'a\n'],
    ['sh -c "sh run 0 | tail -1" > out; cat out', 0, 'c\n'],
    ['(sh run 0 | tail -1) | grep -q a', 1, ''],
    ['set -e; { false; echo on; } | cat; echo next', 1, ''],
    ['set -eu; sh run 0 | cat; echo next', 0, 'a\nb\nc\nnext\n'],
    ['fed=1; cd / | cat; test -f run && echo $fed', 0, '1\n'],
    ['! sh run 3 | cat', 0, 'a\nb\nc\n'],
    ['sh run 0 | tee no/such/file >/dev/null', 1, ''],
    ['sh endless | head -1 > out && cat out', 0, 'y\n'],
  ])('%j exits %i and prints %j', (line, status, stdout) => {
    expect(run(withoutHiddenFailures(line))).toMatchObject({ status, stdout });
  });

  test.each([0, 3])('a long output that `head` would cut reaches the log, with the status %i', (status) => {
    const ran = run(withoutHiddenFailures(`sh long ${status} | head`));
    expect([ran.status, ran.stdout.slice(-7)]).toEqual([status, '200000\n']);
  });
});

test.each([
  'npm test',
  'a || b',
  'cmd | grep -q x',
  'cmd | tee log | grep x',
  '! cmd | grep -q x',
  'cmd | jq -e .ok',
  'cmd | sort | diff - f',
  'cmd | sort -c',
  "cmd | awk '{exit 1}'",
  "cmd | sed '/bad/q1'",
  'test "$(cmd | tail -1)" = 3',
  'x=`cmd | head -1`',
  "echo 'a | tail'",
  "echo sh -c 'a | tail'",
  "sh -c 'cmd | grep -q x'",
  'yes | head -1',
  'tail -f log | grep ready | head -1',
  'while true; do date; sleep 1; done | head -2',
  'cmd | tail "',
  'if cmd | tail',
])('%j stays as it is', (line) => {
  expect(withoutHiddenFailures(line)).toBe(line);
});
