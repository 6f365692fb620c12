import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { asks, meanwhile, quick, succeeds, uncommitted } from './stories.js';

/** The index with its flags, and every file's mode and bytes, apart from those that a landing of S1 writes. */
const fingerprint = (project) =>
  project.sh(`{
    git ls-files --stage -v
    find . -name .git -prune -o -type f -exec cksum {} + | sort
    find . -name .git -prune -o -type f -perm -u+x -print
    git status --porcelain -uall --ignored
    git stash list
  } | grep -v -e src/S1.txt -e .pitwall/`);

test("the user's staged, unstaged, untracked and ignored files are the same after a landing, and stay unseen", async () => {
  const tracked = ['staged', 'both', 'unstaged', 'deleted', 'moved', 'assumed', 'skipped', 'stashed', 'mode'];
  const project = makeProject({
    cards: [quick('S1')],
    files: { '.gitignore': '.env\nbuild/\n', ...Object.fromEntries(tracked.map((name) => [name, `${name}\n`])) },
    script: { coder: { write: { 'src/S1.txt': 'S1\n' }, sh: 'cat staged unstaged > $SANDBOX/seen; ! test -e .env' } },
  });
  project.sh(`
    git config merge.autoStash true; git config merge.ff false; git config branch.main.mergeOptions --squash
    echo mine >> stashed; git stash -q
    echo mine | tee -a staged both added; git add staged both added
    echo more | tee -a both unstaged assumed skipped intended
    git add -N intended; git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
    rm deleted; git mv moved renamed; chmod +x mode
    mkdir src build; printf 'a\\r\\n\\377' | tee src/untracked .env > build/out`);
  const before = fingerprint(project);

  const said = await succeeds(project, 'run');

  expect(fingerprint(project)).toBe(before);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
  expect(uncommitted(project)).not.toContain('.pitwall');
  expect(project.noted('seen')).toEqual(['staged', 'unstaged']);
  expect(said).toContain('You have uncommitted changes, which workers will not see: added, both');
});

test('each thing in the way is a question that changes nothing, and the step then lands with no new run', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    files: { 'src/old.txt': 'old\n' },
    script: {
      coder: { write: { 'src/S1.txt': 'S1\n', 'src/old.txt': 'new\n', 'src/deep/a.txt': 'a\n' }, waitFor: 'work' },
    },
  });
  project.sh(`git switch -qc side; echo side > README.md; git commit -qam Side; git switch -q main
    echo main > README.md; git commit -qam Main`);
  const obstacles = [
    ['echo mine > src/old.txt', 'src/old.txt are in the way', 'git restore src'],
    ['echo mine > src/old.txt; git add src', 'src/old.txt are in the way', 'git restore -SW src'],
    ['echo mine > src/S1.txt', 'src/S1.txt are in the way', 'rm src/S1.txt'],
    ['echo mine > src/deep', 'src/deep', 'rm src/deep'],
    ['echo mine > src/S1.txt; echo S1.txt > .git/info/exclude', 'src/S1.txt', 'rm src/S1.txt .git/info/exclude'],
    ['git switch -q side', 'began on main, but side is checked out', 'git switch -q main'],
    ['git switch -q --detach', 'no branch is checked out', 'git switch -q main'],
    ['! git merge side', 'A merge is under way', 'git merge --abort'],
    ['! git rebase side', 'A rebase is under way', 'git rebase --abort'],
  ];
  const everything = () =>
    project.sh('git rev-parse main; git ls-files --stage; git diff; grep -r . src .pitwall/*.md');

  for (const [index, [put, text, clear]] of obstacles.entries()) {
    let before;
    const obstruct = () => {
      project.sh(put);
      before = everything();
    };
    if (index > 0) obstruct();
    const question = await asks(project, 'landing', index === 0 ? meanwhile(project, obstruct) : undefined);
    expect(question.text).toContain(text);
    expect(everything(), put).toBe(before);
    project.sh(clear);
  }
  await succeeds(project, 'answer', project.questions[0].id, 'retry');
  await succeeds(project, 'run');

  expect(project.landed()).toEqual(['Main', 'Step S1']);
  expect(project.roles).toEqual(['coder']);
  expect(uncommitted(project)).toBe('');
});

test('with `branch`, steps land there whatever is checked out, and the checkout keeps its branch and files', async () => {
  const project = makeProject({ cards: [quick('S1'), quick('S2')], config: { branch: 'agents/work' } });
  project.sh('git switch -q --detach; mkdir src; echo mine > src/S1.txt');

  await succeeds(project, 'run', '--until', 'S1');
  project.sh('git switch -q main; git worktree add -q ../other agents/work');
  expect((await asks(project, 'landing')).text).toMatch(/agents\/work is checked out in .*other/);
  project.sh('git worktree remove ../other');
  await succeeds(project, 'run');

  expect(project.landed('agents/work')).toEqual(['Step S1', 'Step S2']);
  expect(project.landed('main')).toEqual([]);
  expect(project.read('src/S1.txt')).toBe('mine\n');
  expect(uncommitted(project)).toBe(' M .pitwall/STEPS.md\n?? src/S1.txt');

  project.sh('rm -r src; git add .pitwall; git merge -q agents/work');
  expect(uncommitted(project)).toBe('');
});
