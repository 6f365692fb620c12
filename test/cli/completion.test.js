import { expect, test } from 'vitest';
import { candidates } from '../../src/cli/completion.ts';
import { commandTable } from '../../src/cli/table.ts';
import { settingsWith } from '../config/support.js';
import { card, makeProject } from '../support/project.js';

const STATE =
  'version: 1\nquestions:\n  - { id: Q1, kind: blocked, step: S1, text: Which?, options: [retry, park], askedAt: 1 }\n';

test('completes what each place of a command line takes', async () => {
  settingsWith({});
  const { dir } = makeProject({
    cards: [card('S1'), card('S2')],
    config: { models: {} },
    files: { '.pitwall/STATE.yaml': STATE },
  });
  const wanted = {
    rew: ['rewind'],
    'help sta': ['status'],
    'skip ': ['S1', 'S2'],
    'skip S1 ': [],
    'run --json --until s': ['S1', 'S2'],
    'run --wa': ['--watch', '--wait'],
    'answer ': ['Q1'],
    'answer q1 ': ['retry', 'park'],
    'model --effort high code': ['coder'],
    'model coder --backup co': ['codex'],
    'add x --profile t': ['tdd', 'team'],
    'backup coder o': ['on', 'off'],
    'metrics --by=ro': ['--by=role'],
    'metrics --by = ro': ['role'],
    'import --format k': ['kiro'],
    'import ': 'files',
    'nothing ': [],
  };
  for (const [line, words] of Object.entries(wanted)) {
    const found = await candidates(line.split(' '), commandTable(), dir);
    expect(found === 'files' ? found : found.map(([word]) => word), line).toEqual(words);
  }
});
