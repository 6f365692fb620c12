import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { quick, succeeds, uncommitted } from '../stories.js';

const TICKED = '- [x] [S1.D1]';
const UNTRACK = 'git rm -rq --cached .pitwall; git commit -qm "Untrack"';

test('an untracked .pitwall/, as init leaves it, gives its plan and decisions to the first commit', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  project.sh(UNTRACK);

  const said = await succeeds(project, 'run');

  expect(project.filesOf()).toEqual(['.pitwall/DECISIONS.md', '.pitwall/STEPS.md', 'src/S1.txt']);
  expect(project.git('show', 'HEAD:.pitwall/STEPS.md')).toContain(TICKED);
  expect(uncommitted(project)).toBe('?? .pitwall/.gitignore\n?? .pitwall/config.yaml');
  expect(said).not.toContain('uncommitted');
});

test.each([
  ['ignored', {}, `echo .pitwall > .git/info/exclude; ${UNTRACK}`, ''],
  ['kept out by `commitMemory: false`', { commitMemory: false }, 'true', ' M .pitwall/STEPS.md'],
  ['a link to a folder outside', {}, `${UNTRACK}; mv .pitwall ../notes; ln -s ../notes .pitwall`, '?? .pitwall'],
])('memory that is %s is ticked but not committed', async (_, config, prepare, left) => {
  const project = makeProject({ cards: [quick('S1')], config });
  project.sh(prepare);

  await succeeds(project, 'run');

  expect(project.filesOf()).toEqual(['src/S1.txt']);
  expect(project.read('.pitwall/STEPS.md')).toContain(TICKED);
  expect(uncommitted(project)).toBe(left);
});

test('a STEPS.md that is a link stays one, and its target is memory to workers, landings and rewinds', async () => {
  const project = makeProject({
    cards: [quick('S1'), quick('S2')],
    script: { 'S1:coder': { write: { 'src/S1.txt': 'S1\n' }, sh: 'echo forged >> src/PLAN.md' } },
  });
  project.sh('mkdir src; mv .pitwall/STEPS.md src/PLAN.md; ln -s ../src/PLAN.md .pitwall/STEPS.md');
  project.sh('git add -A; git commit -qm Link');

  expect(await succeeds(project, 'run')).toContain("outside the Coder's scope: src/PLAN.md");
  expect(project.git('show', 'HEAD:src/PLAN.md')).toContain(TICKED);
  project.sh("sed 's/S1.D1] Do it/S1.D1] Do it well/' src/PLAN.md > new; mv new src/PLAN.md; git commit -qam Reword");
  await succeeds(project, 'rewind', 'S1');

  expect(project.filesOf()).toEqual(['src/PLAN.md', 'src/S1.txt']);
  expect(project.sh('readlink .pitwall/STEPS.md')).toBe('../src/PLAN.md');
  expect(project.read('src/PLAN.md')).toMatch(/\[ \] \[S1\.D1\] Do it well.*\[x\] \[S2\.D1\]/s);
  expect(project.read('src/PLAN.md')).not.toContain('forged');
});
