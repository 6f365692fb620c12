// Graphify's own program, kept to a time limit and to a folder of Pitwall's.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readEnd } from '../base/files/evidence-files.ts';
import { oneLine } from '../base/text.ts';
import { runShell } from '../exec/shell.ts';

export const PROGRAM = 'graphify';

/** Its help names these. Other programs go by its name, and none of them is let near the code. */
const HALLMARKS = ['graphify-out', 'update <path>', '--no-cluster', '--force', 'explain "X"', 'affected "X"'];
const HELP_BYTES = 256 * 1024;

export interface CallOptions {
  /** Gets all that it writes. */
  folder: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export const graphFile = (folder: string): string => join(folder, 'graph.json');

/** Without the second, any call may rewrite its plugin in the working folder and its skills in the user's home. */
export const graphEnv = (folder: string) => ({ GRAPHIFY_OUT: folder, GRAPHIFY_NO_AUTO_REFRESH: '1' });

export async function identify(options: CallOptions): Promise<{ version: string } | { fault: string }> {
  const { output, fault } = await call(`${PROGRAM} --version && ${PROGRAM} --help`, options.folder, options);
  const version = /^graphify (\d+\.\d+\S*)$/m.exec(output)?.[1];
  if (fault) return { fault };
  return version && HALLMARKS.every((words) => output.includes(words))
    ? { version }
    : { fault: 'The `graphify` on PATH is not the one from the PyPI package graphifyy, or is too old.' };
}

/** Reads the code in `cwd`, with no model. Gives why it could not. `--force` lets the graph shrink with the code. */
export async function update(cwd: string, options: CallOptions): Promise<string | undefined> {
  const { fault } = await call(`${PROGRAM} update . --no-cluster --force`, cwd, options);
  return fault ?? (existsSync(graphFile(options.folder)) ? undefined : 'It wrote no graph.');
}

async function call(command: string, cwd: string, { folder, timeoutMs, signal }: CallOptions) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = join(folder, 'pitwall.log');
  const shell = { cwd, env: graphEnv(folder), mark: `graph.${randomUUID()}`, log, timeoutMs, signal };
  const { exitCode, timedOut } = await runShell(command, shell);
  const output = readEnd(log, HELP_BYTES);
  if (timedOut) return { output, fault: 'It did not finish in time (limits.graph).' };
  const lastLine = oneLine(output.trim().split('\n').at(-1) ?? '', 200);
  return {
    output,
    fault: exitCode === 0 ? undefined : `It exited with ${exitCode ?? 'no status'}. ${lastLine}`.trim(),
  };
}
