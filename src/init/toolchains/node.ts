import { tableAt } from '../../base/data.ts';
import { quotedForShell } from '../../base/text.ts';
import { isMemberOf, memberGlobs } from '../../gates/calls/package-scripts.ts';
import { pathBetween, type Survey } from '../../gates/calls/survey.ts';
import { scriptGates } from './node-gates.ts';
import type { Toolchain } from './toolchain.ts';

const FROZEN = 'install --frozen-lockfile';
// Without a committed lockfile, the install must not write one: it would become part of the first step.
const NPM_LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json'];
const NPM = { name: 'npm', lockfiles: NPM_LOCKFILES, locked: 'ci', loose: 'install --no-package-lock' };
const MANAGERS = [
  { name: 'pnpm', lockfiles: ['pnpm-lock.yaml'], locked: FROZEN, loose: 'install --no-lockfile' },
  { name: 'yarn', lockfiles: ['yarn.lock'], locked: FROZEN, loose: 'install --no-lockfile' },
  { name: 'bun', lockfiles: ['bun.lock', 'bun.lockb'], locked: FROZEN, loose: 'install --no-save' },
  NPM,
];
const YARN_2 = { locked: 'install --immutable', loose: 'install' };

export function node(survey: Survey, project: Survey): Toolchain | undefined {
  if (!survey.has('package.json')) return undefined;
  const top = survey.upward().find((folder) => isMemberOf(folder, survey)) ?? survey;
  const { name, install } = managerAt(top);
  const manifest = survey.data('package.json');
  const dependencies = { ...tableAt(manifest, 'dependencies'), ...tableAt(manifest, 'devDependencies') };
  const isInstalledAbove = top !== survey && survey !== project && top.upward().includes(project);
  const isWorkspace = memberGlobs(top).length > 0 || top.has('pnpm-workspace.yaml');
  const installs = !isInstalledAbove && (isWorkspace || Object.keys(dependencies).length > 0);
  const gates = scriptGates(survey, name, dependencies);
  return {
    name,
    manifest: 'package.json',
    setup: installs
      ? [top === survey ? install : `(cd ${quotedForShell([pathBetween(survey, top)])} && ${install})`]
      : [],
    ...gates,
    leaves: installs ? ['node_modules/'] : [],
    covers: (inner) => gates.tests.length > 0 && isMemberOf(survey, inner),
  };
}

function managerAt(top: Survey): { name: string; install: string } {
  const [declared, version] = String(top.data('package.json').packageManager ?? '').split('@');
  const withLockfile = (isThere: (path: string) => boolean) =>
    MANAGERS.filter(({ lockfiles }) => lockfiles.some(isThere));
  const committed = withLockfile(top.isCommitted);
  const byWorkspace = top.has('pnpm-workspace.yaml') ? 'pnpm' : undefined;
  const named = MANAGERS.find(({ name }) => name === (declared || byWorkspace));
  const manager = named ?? committed[0] ?? withLockfile(top.has)[0] ?? NPM;
  const isYarn2 = manager.name === 'yarn' && (top.has('.yarnrc.yml') || Number.parseInt(version ?? '', 10) > 1);
  const { locked, loose } = isYarn2 ? YARN_2 : manager;
  return { name: manager.name, install: `${manager.name} ${committed.includes(manager) ? locked : loose}` };
}
