import { execFile } from 'node:child_process';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** `latin1` keeps the bytes of a file name that is not UTF-8. */
  encoding?: 'utf8' | 'latin1';
  maxBuffer?: number;
  /** Keep the last line feed. */
  exact?: boolean;
  /** Leave `core.hooksPath` as the repository has it. Without this no hook runs. */
  hooks?: true;
  timeout?: number;
}

export interface GitResult {
  ok: boolean;
  exitCode?: number;
  stdout: string;
  stderr: string;
  cut: boolean;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

const STRICT = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
};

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

// A step runs git dozens of times, and execa costs several times as much for each as Node's own call.
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { hooks, input, exact, encoding = 'utf8', maxBuffer = MAX_OUTPUT_BYTES, timeout } = options;
  const env = { ...process.env, ...STRICT, PWD: cwd, ...options.env };
  const command = hooks ? args : ['-c', 'core.hooksPath=/dev/null', ...args];
  return new Promise((resolve) => {
    const child = execFile('git', command, { cwd, env, maxBuffer, timeout, encoding: 'buffer' }, (error, out, err) => {
      const code = error ? error.code : 0;
      const [stdout, stderr] = [out.toString(encoding), err.toString().trimEnd()];
      resolve({
        ok: !error,
        exitCode: typeof code === 'number' ? code : undefined,
        stdout: exact ? stdout : stdout.replace(/\n$/, ''),
        stderr: stderr || (typeof code === 'number' ? '' : (error?.message ?? '')),
        cut: code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
      });
    });
    // Git may end without reading it all, and then says why itself.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** What a query to `git config` finds. A key comes once for each of its values. */
export async function configEntries(cwd: string, query: string[]) {
  const output = (await askGit(cwd, ['config', '-z', '--show-scope', ...query], { hooks: true })) ?? '';
  const entries = output.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g);
  return [...entries].map(([, scope, key = '', value = 'true']) => ({ scope, key, value }));
}

/** The fields of `-z` output. */
export const fields = (output: string): string[] => output.split('\0').slice(0, -1);

/** Input for `-z`. */
export const zList = (items: string[]): string => items.map((item) => `${item}\0`).join('');

export const lines = (output: string): string[] => output.split('\n').filter(Boolean);

/** The arguments that give one call of git these settings. */
export const withSettings = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

const isSubcommand = (argument: string): boolean => /^[a-z][a-z-]*$/.test(argument);
