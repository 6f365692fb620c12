import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breachesIn } from '../../src/harness/forbidden-commands.ts';
import { withoutShell } from '../../src/harness/shell-line.ts';

const breaks = (line, ...neverRun) => breachesIn(line, [{ rule: 'Use uv.', neverRun }]).length > 0;

test.each([
  'pip install x',
  'a && pip install x',
  'a || pip install x',
  'cd lib; pip install x',
  'cd lib\npip install x',
  'cat list | pip install -r -',
  'sleep 1 & pip install x',
  'X=1 Y="a b" pip install x',
  'env X=1 pip install x',
  '/usr/bin/env -i -u HOME X=1 pip install x',
  'sudo -H -u root pip install x',
  'timeout -k 5 60 nice -n 5 pip install x',
  'time pip install x',
  'command pip install x',
  'exec pip install x',
  'cat list | xargs -n 1 pip install',
  'find . -name "r*.txt" -exec pip install -r {} \\;',
  'python -m pip install x',
  'python3.12 -W ignore -Im pip install x',
  '.venv/bin/python -mpip install x',
  "sh -c 'pip install x'",
  'bash -lc "cd lib && pip install x"',
  'bash -euo pipefail -c \'sh -c "python -m pip list"\'',
  'eval "pip install x"',
  'bash <<EOF\npip install x\nEOF',
  'sh <<< "pip install x"',
  '/usr/local/bin/pip install x',
  './.venv/bin/pip3.11 install x',
  '"$VIRTUAL_ENV/bin/pip" install x',
  '~/.local/bin/pip3 list',
  '\\pip list',
  '"pip" list',
  'echo "$(pip freeze)"',
  'echo `pip freeze`',
  'diff <(pip freeze) list',
  '(cd lib && { pip install x; })',
  'if ! pip show x; then echo no; fi',
  'for p in a b; do pip install $p; done',
  '2>/dev/null pip \\\n  install x',
  'cat > list <<EOF\n$(pip freeze)\nEOF',
  'pip install "unclosed',
])('%j runs pip', (line) => expect(breaks(line, 'pip')).toBe(true));

test.each([
  'uv pip install x',
  'env X=1 uv pip list',
  'sh -c "uv pip list"',
  'echo pip',
  'echo "a && pip install x"',
  "echo '$(pip freeze)'",
  'grep -r pip . | head',
  'git commit -m "Drop pip; pip is slow"',
  'which pip',
  'command -v pip',
  'ls # pip install x',
  'cat > pip',
  'pip=1',
  'pipx run x',
  'pip-audit',
  'pip/run.sh',
  'python -m pipdeptree',
  'python tool.py -m pip',
  'python -c "import pip"',
  'sh notes.sh -c pip',
  'sudo -u pip ls',
  'cat > README.md <<EOF\npip install x\nEOF',
  "cat > README.md <<'EOF'\n`pip install x`\nEOF",
  'case $x in pip) echo yes;; esac',
  '',
])('%j does not run pip', (line) => expect(breaks(line, 'pip')).toBe(false));

test.each([
  ['git push', 'git -C lib --no-pager push origin', true],
  ['git push', 'git stash push', false],
  ['git push', 'git commit -m push', false],
  ['git push --force', 'git push origin main --force', true],
  ['git push --force', 'git push --force-with-lease', false],
  ['rm -rf', 'rm -fr build', true],
  ['rm -rf', 'rm -r -f build', true],
  ['rm -rf', 'rm -r build', false],
  ['npm install', 'npm run install', false],
  ['python -m venv', 'python3 -m venv .venv', true],
  ['python', 'uv run python app.py', false],
  ['python2', 'python2.7 app.py', true],
  ['python2', 'python3 app.py', false],
  ['uv run pip', 'uv run --with x pip list', true],
  ['./deploy.sh', 'deploy.sh', true],
  ['scripts/deploy.sh', './scripts/deploy.sh now', true],
  ['scripts/deploy.sh', 'bash -x scripts/deploy.sh', true],
  ['scripts/deploy.sh', 'cat scripts/deploy.sh', false],
])('%j in %j: %s', (pattern, line, expected) => expect(breaks(line, pattern)).toBe(expected));

test('a breach names the command itself and its rule', () => {
  expect(breachesIn('cd lib && X=1 pip install "a b" > log', [{ rule: 'Use uv.', neverRun: ['pip'] }])).toEqual([
    { command: 'pip install a b', rule: 'Use uv.' },
  ]);
});

test("Codex's own shell and quoting are taken off a command", () => {
  expect(withoutShell(`/bin/bash -c 'echo "$A"; '"pip install 'x'"`)).toBe(`echo "$A"; pip install 'x'`);
  expect(withoutShell('sh -c a && b')).toBe('sh -c a && b');
});

test('no text makes the check throw, and none hides a command on a line before it', () => {
  const pieces = ['sh -c', 'eval', 'env', ' ', '\n', '"', "'", '`', '$(', '(', ')', '${', '<<A', '\\', '&&', 'if', 'a'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(text, (rest) => breaks(`pip list\n${rest}`, 'pip')),
    { seed: Number(process.env.SEED ?? 1), numRuns: 500 },
  );
  expect(breaks(`pip list; ${'$('.repeat(1000)}`, 'pip')).toBe(true);
});
