import { expect, onTestFinished, test, vi } from 'vitest';
import { execute } from '../../src/cli/execute.ts';
import { commandTable } from '../../src/cli/table.ts';
import { splitLine } from '../../src/commands/split-line.ts';
import { makeProject } from '../support/project.js';

const ONLY_READ =
  /^(demo|doctor|roles|completion|check|status|why|log|trace|metrics|report|kept|race)\b|^(model|proposal|lanes|review( --json)?)$|--(check|dry-run)$/;

test('a worker is refused every example of a command that changes anything', async () => {
  const project = makeProject();
  for (const [name, value] of Object.entries({ ...project.env, PITWALL_RUN: 'S1.coder.1' })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const changing = commandTable()
    .flatMap(({ examples }) => examples)
    .filter((example) => !ONLY_READ.test(example));

  for (const example of [...changing, 'proposal --file cards.md', 'model coder --clear']) {
    const argv = splitLine(example);
    const said = [];
    const say = (text) => said.push(text);
    expect(await execute(argv, { cwd: project.dir, out: say, err: say, standalone: true }), example).toBe(2);
    expect(said, example).toEqual([expect.stringContaining(`\`pitwall ${argv[0]}\` is the user's to run`)]);
  }
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});
