import picomatch from 'picomatch';
import { parse } from 'yaml';
import * as z from 'zod';
import { tableAt } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import type { Survey, Toolchain } from './survey.ts';

const texts = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());

const manifestSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
  /** From pnpm-workspace.yaml. */
  packages: globs.catch([]),
});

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

const CHECKS = ['typecheck', 'type-check', 'lint'];

export function nodeToolchain(survey: Survey): Toolchain | undefined {
  if (!survey.has('package.json')) return undefined;
  const top = survey.folders.slice(1).find((folder) => isWorkspaceOf(survey, folder)) ?? '.';
  const { name, install } = managerAt(survey, top);
  const { scripts, dependencies, devDependencies, workspaces } = manifestAt(survey, 'package.json');
  const isWorkspace = top !== '.' || workspaces.length > 0 || survey.has('pnpm-workspace.yaml');
  const needsInstall = isWorkspace || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  return {
    name,
    manifest: 'package.json',
    setup: needsInstall ? [top === '.' ? install : `(cd ${top} && ${install})`] : [],
    gates: gatesFrom(scripts, name),
    leaves: needsInstall ? 'node_modules' : undefined,
  };
}

function managerAt(survey: Survey, top: string): { name: string; install: string } {
  const [declared, version] = manifestAt(survey, `${top}/package.json`).packageManager.split('@');
  const withLockfile = (isThere: (path: string) => boolean) =>
    MANAGERS.filter(({ lockfiles }) => lockfiles.some((file) => isThere(`${top}/${file}`)));
  const committed = withLockfile(survey.isCommitted);
  const byWorkspace = survey.has(`${top}/pnpm-workspace.yaml`) ? 'pnpm' : undefined;
  const named = MANAGERS.find(({ name }) => name === (declared || byWorkspace));
  const manager = named ?? committed[0] ?? withLockfile(survey.has)[0] ?? NPM;
  const isYarn2 =
    manager.name === 'yarn' && (survey.has(`${top}/.yarnrc.yml`) || Number.parseInt(version ?? '', 10) > 1);
  const { locked, loose } = isYarn2 ? YARN_2 : manager;
  return { name: manager.name, install: `${manager.name} ${committed.includes(manager) ? locked : loose}` };
}

function gatesFrom(scripts: Record<string, string>, manager: string): string[] {
  // A script that mends files or waits for changes is no check.
  const usable = (name: string) =>
    !/^\s*$|no test specified|--(?:watch(?:All)?|fix|write)(?:\s|$)/.test(scripts[name] ?? '');
  const testing = usable('test') ? `${scripts.pretest} ${scripts.test} ${scripts.posttest}` : '';
  const checks = CHECKS.filter((name) => usable(name) && !testing.includes(name)).map(
    (name) => `${manager} run ${name}`,
  );
  if (!testing) return usable('build') ? [...checks, `${manager} run build`] : checks;
  // `bun test` is Bun's own runner, and react-scripts watches unless CI is set.
  const test = manager === 'bun' ? 'bun run test' : `${manager} test`;
  return [...checks, testing.includes('react-scripts test') ? `CI=true ${test}` : test];
}

function isWorkspaceOf(survey: Survey, folder: string): boolean {
  const members = [
    ...manifestAt(survey, `${folder}/package.json`).workspaces,
    ...manifestAt(survey, `${folder}/pnpm-workspace.yaml`).packages,
  ].map((glob) => glob.replace(/\/$/, ''));
  const matches = (glob: string) => picomatch.isMatch(survey.pathFrom(folder), glob);
  return (
    members.some((glob) => glob && !glob.startsWith('!') && matches(glob)) &&
    members.every((glob) => !glob.startsWith('!') || matches(glob))
  );
}

/** JSON is YAML too. A manifest that cannot be read proposes nothing. */
function manifestAt(survey: Survey, path: string): z.infer<typeof manifestSchema> {
  const manifest = orUndefined(() => parse(survey.read(path), { uniqueKeys: false, logLevel: 'error' }));
  return manifestSchema.parse(tableAt(manifest));
}
