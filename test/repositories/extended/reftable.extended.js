import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { mendCheckout } from '../../../src/engine/recovery/recover.ts';
import { listKept, pin } from '../../../src/lanes/refs/refs.ts';
import { land, makeRepository, moveOf, NEW_GIT, WITH_REFTABLE } from '../moves.js';
import { quick, succeeds } from '../stories.js';

const LOCK = '.git/reftable/tables.list.lock';

const pinHead = (project, name) => pin(project.opened, { ref: `refs/pitwall/shop-1/S1/${name}`, commit: 'HEAD' });

describe.skipIf(!NEW_GIT)('with reftable', () => {
  const shop = () => makeRepository({ cards: [quick('S1')], env: WITH_REFTABLE });

  test.each(['revert', 'cherry-pick'])('nothing lands during a %s', async (operation) => {
    const project = shop();
    project.sh('for n in 1 2 3; do echo $n > a; git add a; git commit -qm $n; done; git branch REVERT_HEAD-not');
    const move = moveOf(project, 'echo b > b');
    project.sh(`! git ${operation} HEAD~1; git add a`);

    expect(await land(project, move)).toContain(`A ${operation} is under way`);
    project.git(operation, '--abort');
    expect(await land(project, move)).toBeUndefined();
  });

  test('the lock of a killed git is cleared, as an engine starts or later', async () => {
    const project = shop();
    project.write({ [LOCK]: '' });
    await succeeds(project, 'run');
    expect(project.landed()).toEqual(['Step S1']);

    project.write({ [LOCK]: '' });
    await Promise.all(['a', 'b', 'c'].map((name) => pinHead(project, name)));
    expect(await listKept(project.opened)).toHaveLength(3);
  });

  test('the lock of a git in another worktree stays, and is waited for', async () => {
    const project = shop();
    project.git('worktree', 'add', '-q', '../other');
    const human = spawn('git', ['update-ref', '--stdin'], { cwd: join(project.sandbox, 'other'), env: project.env });
    human.stdin.write('start\nupdate refs/heads/mine HEAD\nprepare\n');
    for (let said = ''; !said.includes('prepare: ok'); ) said += await once(human.stdout, 'data');

    await mendCheckout(project.opened);
    expect(project.has(LOCK)).toBe(true);
    const pinned = pinHead(project, 'a');
    await sleep(1500);
    human.stdin.end('commit\n');

    expect(await once(human, 'exit')).toEqual([0, null]);
    await pinned;
    expect(project.git('branch', '--list', 'mine')).toContain('mine');
  });

  test('many lanes pin their work while a step lands', async () => {
    const project = shop();
    const move = moveOf(project, 'echo b > b');
    const pins = Array.from({ length: 40 }, (_, at) => pinHead(project, at));

    const [obstacle] = await Promise.all([land(project, move), ...pins]);

    expect(obstacle).toBeUndefined();
    expect(await listKept(project.opened)).toHaveLength(40);
  });
});

test('with refs in files, a lock is waited for too', async () => {
  const project = makeRepository();
  project.write({ '.git/refs/pitwall/shop-1/S1/a.lock': '' });
  const pinned = pinHead(project, 'a');
  await sleep(1000);
  project.sh('rm .git/refs/pitwall/shop-1/S1/a.lock');
  await pinned;
  expect(await listKept(project.opened)).toHaveLength(1);
});
