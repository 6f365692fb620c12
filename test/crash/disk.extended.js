// These need small file systems of their own, which Linux gives any user in a namespace. Elsewhere they are skipped.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import { card, makeProject, PITWALL, until } from '../support/project.js';
import { HALF_WAY } from './stories.js';

const canMount = !execaSync('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs none /tmp && nsenter -V'], { reject: false })
  .failed;
const cards = [card('S1', { fields: { Profile: 'quick' }, targets: ['src/'], gates: ['`true`'] })];
const FILL = 'cat /dev/zero > "$DISK/filler" 2>/dev/null || true';

/** Moves a folder onto a disk of 2 MB, `$DISK`, which only the commands given to the result can see. */
async function onSmallDisk(project, folder) {
  const env = { ...project.env, DISK: folder };
  const mount = `mkdir -p "$DISK"; cp -a "$DISK" "$SANDBOX/copy"; mount -t tmpfs -o size=2m none "$DISK"; cp -a "$SANDBOX/copy/." "$DISK"`;
  const keeper = spawn('unshare', ['-rm', 'sh', '-ec', `${mount}; echo; exec cat`], { env });
  await once(keeper.stdout, 'data');
  const enter = ['--target', String(keeper.pid), '--user', '--mount', '--preserve-credentials'];
  const shell = `cd '${project.dir}'; pitwall() { '${process.execPath}' '${PITWALL}' "$@"; }`;
  const sh = (command) =>
    execa('nsenter', [...enter, 'sh', '-ec', `${shell}; ${command}`], {
      env,
      extendEnv: false,
      reject: false,
      all: true,
    });
  // On another disk it is a copy.
  if (folder === project.root) await sh('pitwall trust --yes');
  return sh;
}

async function expectLanded(sh, project, files) {
  const { exitCode, all } = await sh('pitwall run');
  expect(exitCode, all).toBe(0);
  expect(project.roles).toEqual(['coder']);
  expect((await sh('git fsck --no-dangling; git status --porcelain; git show --name-only --format=%s')).all).toBe(
    ['Step S1', '', '.pitwall/STEPS.md', ...files].join('\n'),
  );
}

const MEMORY = 'ls -A .pitwall; cat .pitwall/*';

test.runIf(canMount).each([
  ['fills up', FILL, 'rm "$DISK/filler"', /no space left on device.*Free some space/is],
  ['turns read-only', 'mount -o remount,bind,ro "$DISK"', 'mount -o remount,bind,rw "$DISK"', /read-only.*writable/is],
])(
  'when the project’s disk %s, the work stops with a message, every file is whole, and it goes on later',
  async (_, spoil, mend, message) => {
    const project = makeProject({ cards, script: HALF_WAY });
    const sh = await onSmallDisk(project, project.root);
    const running = sh('pitwall run');
    await project.reached('go');
    const before = (await sh(`${spoil}; ${MEMORY}`)).all;
    project.release('go');

    expect(await running).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    // The engine keeps trying, and each try has a temporary file for a moment.
    await expect.poll(async () => (await sh(MEMORY)).all, { timeout: 90_000 }).toBe(before);
    await sh(mend);
    // The engine is still up, and can only now record why it stopped.
    await until(async () => (await sh('cat .pitwall/STATE.yaml')).stdout.includes('kind: error'));
    await expectLanded(sh, project, ['src/first.txt']);
  },
);

test.runIf(canMount)('a landing that fills the disk is taken back, and made again once there is room', async () => {
  const script = { coder: { write: { 'src/a.txt': 'new\n' }, sh: 'yes | head -c 3000000 > src/b.txt' } };
  const project = makeProject({ cards, script, files: { 'src/a.txt': 'old\n', 'src/b.txt': 'old\n' } });
  const sh = await onSmallDisk(project, project.root);

  expect(await sh('pitwall run')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('The disk seems to be full'),
  });
  expect((await sh('git status --porcelain; cat src/*')).all).toBe('old\nold');
  await sh('mount -t tmpfs none src; git checkout -q src');
  await expectLanded(sh, project, ['src/a.txt', 'src/b.txt']);
});

test.runIf(canMount)('a full disk under the lanes and logs is a question, and a read-only one is refused', async () => {
  const project = makeProject({ cards });
  const folder = join(project.env.HOME, '.local/state');
  const sh = await onSmallDisk(project, folder);

  expect(await sh('mount -o remount,bind,ro "$DISK"; pitwall run')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/its logs in .*Make that folder writable/),
  });
  const full = await sh(`mount -o remount,bind,rw "$DISK"; ${FILL}; pitwall run`);
  expect(full).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('The disk seems to be full') });
  await sh('rm "$DISK/filler"');
  await expectLanded(sh, project, ['src/S1.txt']);
});
