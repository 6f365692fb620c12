// Where the stack of an error that nobody expected goes, so that the message can stay short.
import { appendFileSync, mkdirSync, renameSync, writeSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { EXIT, messageOf, orUndefined } from './errors.ts';
import { sizeOf } from './files/evidence-files.ts';
import { readBuilt, version } from './package.ts';
import { userStateDir } from './project.ts';
import { redact } from './secrets/redact.ts';
import { oneLine, plainText } from './text.ts';

const MAX_LOG_BYTES = 1024 * 1024;
const BUNDLED_FRAME = /(?<=^ +at (?:.*? \(|async )?)(programs\/\w+\.main-\w+\.js):(\d+):(\d+)/gm;

/**
 * What to tell the user. Pitwall's own errors are plain ones whose message says all. Any other, such as a TypeError or a
 * system call's, is unexpected, and its stack is logged.
 */
export function describeError(error: unknown): string {
  const isOwn = typeof error === 'string' || (error instanceof Error && error.name === 'Error' && !('code' in error));
  return isOwn ? messageOf(error) : describeUnexpected(error, logUnexpected(error));
}

export const describeUnexpected = (error: unknown, log: string): string =>
  `Unexpected error: ${oneLine(redact(messageOf(error)), 1000)}\nIts stack is in ${log}`;

/** For an error that nothing catches. The message comes last, once the dashboard has given the terminal back. */
export function exitOnUncaught(): void {
  process.once('uncaughtException', (error) => {
    const message = describeUnexpected(error, logUnexpected(error));
    process.once('exit', () => writeSync(2, `${message}\n`));
    process.exit(EXIT.failed);
  });
}

/** Adds the error's stack to a log, and gives the log's path to show. It never throws. */
export function logUnexpected(error: unknown): string {
  const path = join(userStateDir(), 'errors.log');
  try {
    const program = basename(process.argv[1] ?? process.execPath);
    const heading = `${new Date().toISOString()} ${program}, Pitwall ${version()}, Node ${process.version}`;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (sizeOf(path) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    appendFileSync(path, `${heading}\n${readableStack(error)}\n\n`, { mode: 0o600 });
    return path;
  } catch (failure) {
    return `${path} (which could not be written: ${messageOf(failure)})`;
  }
}

/** With its causes, the places in the source, and no secret. */
export const readableStack = (error: unknown): string => plainText(redact(withSourcePositions(inspect(error))));

/** Node applies source maps only to modules, and would read them at every start. */
function withSourcePositions(stack: string): string {
  const maps = new Map<string, SourceMap | undefined>();
  return stack.replace(BUNDLED_FRAME, (frame, bundle: string, line: string, column: string) => {
    const map = maps.get(bundle) ?? orUndefined(() => new SourceMap(readBuilt(`${bundle}.map`)));
    maps.set(bundle, map);
    const origin = map?.findOrigin(Number(line), Number(column));
    if (!origin || !('fileName' in origin)) return frame;
    return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
  });
}

const DISK_FULL =
  /\b(ENOSPC|EDQUOT)\b|[Nn]o space left on device|quota exceeded|Out of diskspace|unable to write (new.index )?file/;
const READ_ONLY = /\b(EROFS|EACCES)\b|Read-only file system|Permission denied|insufficient permission/;

/** An error's message, with what to do about it if the disk is at fault. Git tells that only in words. */
export function withDiskAdvice(error: unknown): string {
  const message = messageOf(error);
  if (DISK_FULL.test(message)) return `The disk seems to be full. Free some space and try again.\n${message}`;
  if (READ_ONLY.test(message)) return `A file or folder is read-only. Make it writable and try again.\n${message}`;
  return describeError(error);
}
