// For tests that call the code in lanes/ directly, which takes a fraction of the time of a run.
import { delimiter, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { moveBranch } from '../../src/lanes/checkout/move-branch.ts';
import { makeProject } from '../support/project.js';

/** A folder with git 2.45 or later. */
export const NEW_GIT = process.env.PITWALL_NEW_GIT;

export const WITH_NEW_GIT = { PATH: `${NEW_GIT}${delimiter}${process.env.PATH}` };

export const WITH_REFTABLE = { ...WITH_NEW_GIT, GIT_DEFAULT_REF_FORMAT: 'reftable' };

/** A test project whose environment is also this process's. `opened` is what the code calls a project. */
export function makeRepository(options = {}) {
  const project = makeProject(options);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const { dir, root, subfolder, sandbox } = project;
  project.opened = {
    dir,
    root,
    prefix: subfolder && `${subfolder}/`,
    memoryDir: join(dir, '.pitwall'),
    commonDir: join(root, '.git'),
    key: 'shop-1',
    evidenceDir: join(sandbox, 'evidence'),
  };
  return project;
}

/** The move to a commit of what a script does in a clone. */
export function moveOf(project, script) {
  const [base, commit] = project
    .sh(`git rev-parse HEAD; git clone -q -c gc.auto=0 -c maintenance.auto=false "${project.root}" $SANDBOX/clone; cd $SANDBOX/clone
      ${script}
      git add -A; git commit -qm Step; git rev-parse HEAD
      cd "${project.root}"; git fetch -q --no-auto-gc $SANDBOX/clone; rm -rf $SANDBOX/clone`)
    .split('\n');
  return { branch: 'main', base, commit, index: [], aside: false };
}

export const land = (project, move) => moveBranch(project.opened, move);
