import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { namesIn, readIfThere } from '../../base/files/files.ts';
import type { Project } from '../../base/project.ts';
import { quotedForShell } from '../../base/text.ts';
import { askGit, configEntries, git, lines } from './git.ts';

export const JUDGES = ['pre-commit', 'commit-msg', 'pre-push'] as const;

type Judge = (typeof JUDGES)[number];

export interface Refusal {
  hook: string;
  code: number;
}

/** A relative `core.hooksPath` means the checkout's folder: the lane's copy may be missing, or a worker's work. */
export async function hooksFolder({ root }: Project): Promise<string> {
  return resolve(root, await git(root, ['rev-parse', '--git-path', 'hooks'], { hooks: true }));
}

/** What a sandbox must show for them to run. Husky's call those of the same name in the folder above. */
export async function hookFiles(project: Project): Promise<string[]> {
  const folder = await hooksFolder(project);
  return [basename(folder) === '_' ? dirname(folder) : folder, ...namesIn(folder).map((name) => join(folder, name))];
}

export interface JudgingHook {
  name: Judge;
  file: string;
  /** Git skips a file that is not. */
  executable: boolean;
  /** It is a command in git's settings, which git runs along with any file. */
  isConfigured: boolean;
  /** Runs it as git would. */
  argv: string[];
}

/** The repository's hooks that judge, by default a commit: files, and from git 2.54 on commands in the settings. */
export async function judgingHooks(
  project: Project,
  names: readonly Judge[] = ['pre-commit', 'commit-msg'],
): Promise<JudgingHook[]> {
  const { root } = project;
  const [folder, events] = await Promise.all([
    hooksFolder(project),
    configEntries(root, ['--get-regexp', '^hook\\..*\\.event$']),
  ]);
  const hooks: JudgingHook[] = [];
  for (const name of names) {
    const file = join(folder, name);
    const isSet =
      events.some(({ value }) => value === name) && (await askGit(root, ['hook', 'list', name], { hooks: true }));
    const throughGit = ['git', '-c', `core.hooksPath=${folder}`, 'hook', 'run', '--ignore-missing', name, '--'];
    if (isSet) hooks.push({ name, file, executable: true, isConfigured: true, argv: throughGit });
    else if (existsSync(file))
      hooks.push({ name, file, executable: (statSync(file).mode & 0o111) !== 0, isConfigured: false, argv: [file] });
  }
  return hooks;
}

export async function hasCommitHooks(project: Project): Promise<boolean> {
  const [judging, folder] = await Promise.all([judgingHooks(project), hooksFolder(project)]);
  return judging.length > 0 || ['prepare-commit-msg', 'post-commit'].some((name) => existsSync(join(folder, name)));
}

/** Nothing if there is none, or if it has nothing to do. */
export async function pushHook(project: Project): Promise<JudgingHook | undefined> {
  const [hook] = await judgingHooks(project, ['pre-push']);
  return hook?.executable && (hook.isConfigured || !isIdle(hook.file)) ? hook : undefined;
}

const REMARK = /^(#!.*\bsh|#(?!!).*|)$/;
// Pitwall uploads large files itself.
const LFS =
  /^(git lfs pre-push "\$@"|command -v git-lfs >\/dev\/null 2>&1 \|\| \{ (echo|printf) >&2 ("[^"`$]*" ?)+; exit 2; \})$/;
// Husky installs this for every event, whether or not the project has a script for it.
const HUSKY = /^\. "(\$\(dirname "\$0"\)|\$\{0%\/\*\})\/h"$/;

function isIdle(file: string): boolean {
  const folder = dirname(file);
  const callsIdle = (line: string) =>
    HUSKY.test(line) && basename(folder) === '_' && isIdle(join(dirname(folder), basename(file)));
  return lines(readIfThere(file) ?? '').every((line) => REMARK.test(line) || LFS.test(line) || callsIdle(line));
}

/** `git hook run` passes on no input but the file that it is told of. */
export function readingFrom({ argv, isConfigured }: JudgingHook, input: string, args: string[]): string {
  const command = isConfigured ? argv.toSpliced(-2, 0, `--to-stdin=${input}`) : argv;
  return `${quotedForShell([...command, ...args])} < ${quotedForShell([input])}`;
}

/** Git's exit status does not say which hook refused; its trace does. */
export function refusalIn(trace: string): Refusal | undefined {
  const events = lines(trace).flatMap((line) => orUndefined((): TraceEvent => JSON.parse(line)) ?? []);
  const own = events.filter(({ sid }) => sid === events[0]?.sid);
  for (const { hook_name: hook, child_id } of own) {
    const code = hook && own.find((each) => each.event === 'child_exit' && each.child_id === child_id)?.code;
    if (code) return { hook, code };
  }
  return undefined;
}

interface TraceEvent {
  event: string;
  sid: string;
  child_id?: number;
  hook_name?: string;
  code?: number;
}
