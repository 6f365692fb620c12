import { constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Table } from '../../base/data.ts';
import { orUndefined } from '../../base/errors.ts';
import { parseByName } from '../../base/files/data-files.ts';
import { sizeOf } from '../../base/files/evidence-files.ts';
import { readIfThere } from '../../base/files/files.ts';
import { canAccess, isFile } from '../../base/files/paths.ts';
import { fields, git, tryGit } from '../../lanes/git/git.ts';
import { NO_MONITOR, trackedLinkOut } from '../../lanes/git/tracked-links.ts';

/** A look at one folder of a repository that runs none of its commands. Paths are relative to that folder. */
export interface Survey {
  /** From the top of the repository, which is `.`. */
  folder: string;
  /** This one, its parent and so on, up to the top of the repository. */
  upward(): Survey[];
  /** A folder always gives the same object. */
  at(folder: string): Survey;
  /** Committed or not, but for the ignored ones. */
  files: string[];
  has(path: string): boolean;
  /** Empty if the file is missing or cannot be read. */
  read(path: string): string;
  /** A JSON, TOML or YAML file. Empty if it is missing or broken. */
  data(path: string): Table;
  /** A lane holds only what is committed. */
  isCommitted(path: string): boolean;
  isExecutable(path: string): boolean;
}

export async function surveyProject(dir: string): Promise<Survey> {
  const root = realpathSync(await git(dir, ['rev-parse', '--show-toplevel']));
  const [committed, listed] = await Promise.all([
    git(root, ['ls-tree', '-r', '-z', 'HEAD']),
    git(root, [...NO_MONITOR, 'ls-files', '-z', '--cached', '--others', '--exclude-standard']),
  ]);
  const modes = new Map(fields(committed).map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, 6)]));
  const files = fields(listed);
  const top = surveyOf({
    has: (path) => !/^\.\.(\/|$)/.test(path) && existsSync(join(root, path)) && !trackedLinkOut(join(root, path)),
    read: (path) => readIfThere(join(root, path)),
    filesIn: (prefix) => files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length)),
    isCommitted: (path) => modes.has(path),
    isExecutable: (path) => modes.get(path) === '100755',
  });
  return top.at(posix.relative(root, realpathSync(dir)));
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_DEPTH = 4;

/** A folder of a lane, where every file counts as committed. It starts no process, and its top is the machine's. */
export function surveyLane(dir: string): Survey {
  const top = surveyOf({
    isMachine: true,
    has: (path) => existsSync(`/${path}`),
    // Any word of a script may be tried as a path.
    read: (path) => (isFile(`/${path}`) && sizeOf(`/${path}`) <= MAX_FILE_BYTES ? readIfThere(`/${path}`) : undefined),
    filesIn: (prefix) => filesBelow(`/${prefix}`, MAX_DEPTH),
    isCommitted: (path) => existsSync(`/${path}`),
    isExecutable: (path) => canAccess(`/${path}`, constants.X_OK),
  });
  return top.at(posix.relative('/', dir));
}

const filesBelow = (folder: string, depth: number): string[] =>
  (orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    if (!entry.isDirectory()) return entry.name;
    const isOwn = depth > 0 && !/^(\.|node_modules$)/.test(entry.name);
    return isOwn ? filesBelow(join(folder, entry.name), depth - 1).map((file) => `${entry.name}/${file}`) : [];
  });

/** Paths are from the top. */
interface Source extends Pick<Survey, 'has' | 'isCommitted' | 'isExecutable'> {
  /** Its top is the machine's, so an absolute path starts there. */
  isMachine?: boolean;
  read(path: string): string | undefined;
  filesIn(prefix: string): string[];
}

function surveyOf(source: Source, folder = '.', surveys = new Map<string, Survey>()): Survey {
  const fromTop = (path: string) =>
    posix
      .join(source.isMachine && path.startsWith('/') ? '.' : folder, path)
      .replace(/^\//, '')
      .replace(/\/$/, '');
  const has = (path: string) => source.has(fromTop(path));
  const read = (path: string) => (has(path) && orUndefined(() => source.read(fromTop(path)))) || '';
  let files: string[] | undefined;
  const survey: Survey = surveys.get(folder) ?? {
    folder,
    upward: () => [survey, ...(folder === '.' ? [] : survey.at('..').upward())],
    at: (path) => surveyOf(source, fromTop(path), surveys),
    get files() {
      files ??= source.filesIn(folder === '.' ? '' : `${folder}/`);
      return files;
    },
    has,
    read,
    data: (path) => orUndefined(() => parseByName(path, read(path))) ?? {},
    isCommitted: (path) => source.isCommitted(fromTop(path)),
    isExecutable: (path) => source.isExecutable(fromTop(path)),
  };
  surveys.set(folder, survey);
  return survey;
}

export const pathBetween = (from: Survey, to: Survey): string =>
  posix.relative(`/${from.folder}`, `/${to.folder}`) || '.';

export const hasFile = ({ files }: Survey, pattern: RegExp): boolean => files.some((file) => pattern.test(file));

/** The folders at or below this one that hold a file with such a name, the nearest first. */
export function foldersWith({ files }: Survey, name: RegExp): string[] {
  const folders = files.filter((file) => name.test(posix.basename(file))).map((file) => posix.dirname(file));
  return [...new Set(folders)].sort((a, b) => depthOf(a) - depthOf(b));
}

export const depthOf = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);

export async function isIgnored(dir: string, path: string): Promise<boolean> {
  // check-ignore refuses literal pathspecs.
  const env = { GIT_LITERAL_PATHSPECS: '0' };
  return (await tryGit(dir, [...NO_MONITOR, 'check-ignore', '--quiet', '--', path], { env })).ok;
}
