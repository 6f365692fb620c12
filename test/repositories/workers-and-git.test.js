import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';
import { asks, ends, quick, succeeds, uncommitted } from './stories.js';

const coder = (sh) => ({ coder: { write: { 'src/S1.txt': 'S1\n' }, sh } });

test("Pitwall never pushes, and a worker's push fails however the remote is set up", async () => {
  const remotes = ['plain', 'pushurl', 'twice', 'rewritten', '$SANDBOX/a'];
  const tries = remotes.map((remote) => `git push ${remote} HEAD:refs/heads/x; echo $? >> $SANDBOX/pushes`);
  const project = makeProject({ cards: [quick('S1')], script: coder(`${tries.join('\n')}\ngit fetch plain`) });
  project.sh(`for name in a b c d; do git init -q --bare ../$name; done
    git remote add plain $SANDBOX/a
    git remote add pushurl $SANDBOX/a; git remote set-url --push pushurl $SANDBOX/b
    git remote add twice $SANDBOX/a; git remote set-url --add --push twice $SANDBOX/c; git remote set-url --add --push twice $SANDBOX/d
    git remote add rewritten $SANDBOX/elsewhere/b; git config --global url.$SANDBOX/.pushInsteadOf $SANDBOX/elsewhere/`);

  await succeeds(project, 'run');

  expect(project.noted('pushes').filter((status) => status !== '0')).toHaveLength(remotes.length);
  expect(project.sh('for name in a b c d; do git -C ../$name for-each-ref; done')).toBe('');
  project.sh('for remote in plain pushurl twice rewritten; do git push -q $remote main; done');
});

test("a worker's commits land as one, its move of the branch is undone, and what it does to refs is kept and told", async () => {
  const project = makeProject({
    cards: [quick('S1')],
    script: coder(`set -e
      git stash drop; git branch -D doomed; git branch -f moved HEAD; git tag -d v1
      git switch -c mine; git add -A; git commit -m "By the worker"; git update-ref refs/heads/main HEAD
      echo draft > src/draft.txt; git stash -u
      echo hidden > src/hidden.txt; git add -A; git update-index --assume-unchanged src/hidden.txt`),
  });
  project.sh(`for name in doomed moved; do git switch -qc $name main; git commit -q --allow-empty -m "On $name"; done
    git switch -q main; git tag v1; echo precious >> README.md; git stash -q; git config core.logAllRefUpdates false`);
  const [doomed, moved, stash] = ['doomed', 'moved', 'stash'].map((ref) => project.git('rev-parse', '--short=7', ref));

  const said = await succeeds(project, 'run');

  expect(project.landed()).toEqual(['Step S1']);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt', 'src/hidden.txt']);
  expect(uncommitted(project)).toBe('');
  expect(said).toContain('The worker moved main to its own commit');
  expect(said).toContain(`refs/heads/doomed (it was ${doomed}, which is kept)`);
  expect(said).toMatch(/refs\/tags\/v1 \(it was \w+\).*refs\/heads\/mine \(new\).*stash \w+ \(new\)/);

  project.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  const listed = await succeeds(project, 'kept');
  for (const commit of [doomed, moved, stash]) expect(listed).toContain(commit);
  expect(await ends(2, project.pitwall('restore', stash))).toContain('--branch');
  await succeeds(project, 'restore', doomed, '--branch', 'doomed');
  expect(project.landed('doomed')).toEqual(['On doomed']);
  project.git('stash', 'apply', stash);
  expect(project.read('README.md')).toContain('precious');
});

test("a worker's change to the name or hooks that commits use is a question, and `restore` takes it back", async () => {
  const project = makeProject({
    cards: [quick('S1')],
    files: { 'hooks/pre-commit': '#!/bin/sh\necho ran >> $SANDBOX/hooks\n' },
    script: coder(`git config user.email worker@example.invalid; git config --global user.name Worker
      git config core.hooksPath /dev/null; git config remote.origin.url https://me:hunter2@example.invalid`),
  });
  project.sh('git config core.hooksPath hooks');

  const question = await asks(project, 'repository');
  for (const key of ['user.email', 'user.name', 'core.hookspath']) expect(question.text).toContain(key);
  expect(project.read('.pitwall/STATE.yaml')).not.toContain('hunter2');
  await succeeds(project, 'answer', question.id, 'restore');
  await succeeds(project, 'run');

  expect(project.git('log', '-1', '--format=%an <%ae>')).toBe('Test <test@example.invalid>');
  expect(project.noted('hooks')).toEqual(['ran', 'ran']);
  expect(project.roles).toEqual(['coder']);
});
