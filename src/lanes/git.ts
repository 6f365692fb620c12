import { execa } from 'execa';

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
  const { hooks, env, exact, encoding = 'utf8', ...rest } = options;
  const strict = { GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', GIT_NO_REPLACE_OBJECTS: '1' };
  const hooksPath = hooks ? [] : ['-c', 'core.hooksPath=/dev/null'];
  const result = await execa('git', [...hooksPath, ...args], {
    cwd,
    env: { ...strict, GIT_TERMINAL_PROMPT: '0', PWD: cwd, ...env },
    stdin: rest.input === undefined ? 'ignore' : 'pipe',
    reject: false,
    stripFinalNewline: !exact,
    encoding: 'buffer',
    ...rest,
  });
  const text = (bytes: Uint8Array | undefined, as: BufferEncoding) => Buffer.from(bytes ?? []).toString(as);
  const notStarted = result.failed && result.exitCode === undefined && !result.isMaxBuffer;
  return {
    ok: !result.failed,
    exitCode: result.exitCode,
    stdout: text(result.stdout, encoding),
    stderr: text(result.stderr, 'utf8') || (notStarted ? (result.shortMessage ?? '') : ''),
    cut: result.isMaxBuffer,
  };
}

/** What a query to `git config` finds. A key comes once for each of its values. */
export async function configEntries(cwd: string, query: string[]): Promise<{ key: string; value: string }[]> {
  return fields((await askGit(cwd, ['config', '-z', ...query], { hooks: true })) ?? '').map((entry) => {
    const [key = '', ...value] = entry.split('\n');
    return { key, value: value.length > 0 ? value.join('\n') : 'true' };
  });
}

/** The fields of `-z` output. */
export const fields = (output: string): string[] => output.split('\0').slice(0, -1);

export const lines = (output: string): string[] => output.split('\n').filter(Boolean);

const isSubcommand = (argument: string): boolean => /^[a-z][a-z-]*$/.test(argument);
