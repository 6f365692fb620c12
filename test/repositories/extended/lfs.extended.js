import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { ends, meanwhile, quick, succeeds, uncommitted } from '../stories.js';

test('LFS files are real in the lane and the checkout, and pointers in commits, through a rebase and a rewind', async () => {
  const project = makeProject({
    cards: [quick('S1', { gates: ['`$ cat src/*.bin | xargs >> $SANDBOX/gates`'] })],
    script: { coder: { write: { 'src/new.bin': 'new\n' }, sh: 'echo more >> src/old.bin', waitFor: 'work' } },
  });
  project.sh(`git lfs install --local; git lfs track '*.bin'
    mkdir src; echo old > src/old.bin; git add -A; git commit -qm "Add a large file"`);

  const mine = () => project.sh('echo mine > src/mine.bin; git add src; git commit -qm Mine');
  await ends(0, meanwhile(project, mine));

  expect(project.noted('gates').at(-1)).toBe('mine new old more');
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/new.bin', 'src/old.bin']);
  expect(project.git('show', 'HEAD:src/new.bin')).toContain('oid sha256:');
  expect(project.read('src/old.bin')).toBe('old\nmore\n');
  expect(uncommitted(project)).toBe('');
  project.git('lfs', 'fsck');

  await succeeds(project, 'rewind', 'S1');
  expect(project.sh('cat src/*.bin')).toBe('mine\nold');
});
