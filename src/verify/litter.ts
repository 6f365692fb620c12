// What agents and package managers leave in a folder. It is no part of a change, whether or not git ignores it.
import type { Project } from '../base/project.ts';
import { fields, git } from '../lanes/git/git.ts';
import type { JobContext } from '../policy/context.ts';
import type { Matcher } from './paths.ts';

const AGENT_FOLDERS =
  'claude codex gemini cursor windsurf serena opencode pi omp continue cline roo kilocode kiro amazonq augment qwen crush goose junie trae specstory playwright-mcp';
const TOOL_FOLDERS = 'venv tox nox pytest_cache mypy_cache ruff_cache pnpm-store gradle';

// The first alternative that matches decides, so a private file counts by itself even in a folder that is tracked.
const LITTER = [
  /^(.*\/)?(\.claude\/settings\.local\.json|CLAUDE\.local\.md|\.DS_Store)$/,
  new RegExp(
    `^(.*?/)??(node_modules|bower_components|__pycache__|graphify-out|vendor/bundle|[^/]+\\.egg-info|\\.yarn/(cache|unplugged|install-state\\.gz)|\\.aider\\.[^/]*(history|cache)[^/]*|\\.(${`${AGENT_FOLDERS} ${TOOL_FOLDERS}`.replaceAll(' ', '|')}))(?=/|$)`,
  ),
];

/** The file or folder by which a path is litter, if its name says that it is. */
export const litterRootOf = (path: string): string | undefined =>
  LITTER.map((pattern) => pattern.exec(path)?.[0]).find(Boolean);

/** Unlike what is installed, such a file may be one that was moved there. */
export const isAgents: Matcher = (path) =>
  path.split('/').some((part) => AGENT_FOLDERS.split(' ').some((name) => part === `.${name}`));

/** For these changed paths. What the project tracks, or the card names, is no litter. */
export async function litterMatcher(
  project: Project,
  { attempt, card, subject }: JobContext,
  paths: string[],
): Promise<Matcher> {
  const environments = paths.flatMap(
    (path) => /^(.+)\/(?:pyvenv\.cfg|composer\/installed\.json)$/.exec(path)?.[1] ?? [],
  );
  const rootOf = (path: string) => environments.find((folder) => path.startsWith(`${folder}/`)) ?? litterRootOf(path);
  const roots = new Set(paths.flatMap((path) => rootOf(path) ?? []));
  if (roots.size === 0) return () => false;
  const tracked = fields(await git(project.dir, ['ls-tree', '-r', '-t', '-z', '--name-only', attempt.base]));
  for (const path of tracked) roots.delete(path);
  // Prose such as "keep node_modules out" names nothing to write, but a path inside the folder does.
  const isNamed = (root: string) =>
    card?.targets.some((target) => `/${target}/`.includes(`/${root}/`)) ||
    subject.text
      .split(root)
      .slice(1)
      .some((rest) => /^\/[\w.*]/.test(rest) || (paths.includes(root) && /^\W/.test(rest)));
  for (const root of roots) if (isNamed(root)) roots.delete(root);
  return (path) => roots.has(rootOf(path) ?? '');
}
