import { type Captured, type CaptureOptions, capture } from '../../exec/capture.ts';

export interface GitOptions extends Omit<CaptureOptions, 'cwd'> {
  /** `latin1` keeps the bytes of a file name that is not UTF-8. */
  encoding?: 'utf8' | 'latin1';
  /** Keep the last line feed. */
  exact?: boolean;
  /** Leave the hooks as the repository has them. Without this none runs. */
  hooks?: true;
}

export type GitResult = Omit<Captured, 'stdout'> & { stdout: string };

const STRICT = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
};

// From 2.54 on, a hook can also be set in the settings. These are the events of the commands that Pitwall runs.
const HOOK_EVENTS = 'post-checkout post-merge post-index-change reference-transaction pre-auto-gc prepare-commit-msg';
const NO_HOOKS = ['core.hooksPath=/dev/null', ...HOOK_EVENTS.split(' ').map((event) => `hook.${event}.enabled=false`)];

/** Git's output without its last line feed. A failure throws with git's own words. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (!result.ok) throw new Error(`git ${args.find(isSubcommand)} failed: ${result.stderr || result.stdout}`);
  return result.stdout;
}

/** For a query whose failure means "there is none". */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  const result = await tryGit(cwd, args, options);
  return result.ok ? result.stdout : undefined;
}

export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { hooks, exact, encoding = 'utf8', env } = options;
  const command = hooks ? args : [...withSettings(NO_HOOKS), ...args];
  const result = await capture('git', command, { ...options, cwd, env: { ...STRICT, ...env } });
  const stdout = result.stdout.toString(encoding);
  return { ...result, stdout: exact ? stdout : stdout.replace(/\n$/, '') };
}

export interface ConfigEntry {
  scope?: string;
  key: string;
  value: string;
}

/** What a query to `git config` finds. A key comes once for each of its values. */
export async function configEntries(cwd: string, query: string[]): Promise<ConfigEntry[]> {
  const output = (await askGit(cwd, ['config', '-z', '--show-scope', ...query], { hooks: true })) ?? '';
  const entries = output.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g);
  return [...entries].map(([, scope, key = '', value = 'true']) => ({ scope, key, value }));
}

export const isSetToTrue = async (cwd: string, key: string): Promise<boolean> =>
  (await askGit(cwd, ['config', '--type=bool', key])) === 'true';

/** The fields of `-z` output. */
export const fields = (output: string): string[] => output.split('\0').slice(0, -1);

/** Input for `-z`. */
export const zList = (items: string[]): string => items.map((item) => `${item}\0`).join('');

export const lines = (output: string): string[] => output.split('\n').filter(Boolean);

/** The arguments that give one call of git these settings. */
export const withSettings = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

const isSubcommand = (argument: string): boolean => /^[a-z][a-z-]*$/.test(argument);
