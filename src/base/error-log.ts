// Where the stack of an error that nobody expected goes, so that the message can stay short.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { redact } from '../exec/secrets.ts';
import { messageOf } from './errors.ts';
import { sizeOf } from './evidence-files.ts';
import { version } from './package.ts';
import { userStateDir } from './project.ts';
import { plainText } from './text.ts';

const MAX_LOG_BYTES = 1024 * 1024;
const BUNDLED_FRAME = /(?<=^ +at (?:.*? \(|async )?)(\/.*\.main-\w+\.js):(\d+):(\d+)/gm;

/** Adds the error's stack to a log, and gives the log's path to show. It never throws. */
export function logUnexpected(error: unknown, path = join(userStateDir(), 'errors.log')): string {
  try {
    const program = basename(process.argv[1] ?? process.execPath);
    const heading = `${new Date().toISOString()} ${program}, Pitwall ${version()}, Node ${process.version}`;
    const stack = plainText(redact(withSourcePositions(inspect(error))));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (sizeOf(path) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    appendFileSync(path, `${heading}\n${stack}\n\n`, { mode: 0o600 });
    return path;
  } catch (failure) {
    return `${path} (which could not be written: ${messageOf(failure)})`;
  }
}

/** Node applies source maps only to modules, and would read them at every start. */
function withSourcePositions(stack: string): string {
  const maps = new Map<string, SourceMap>();
  return stack.replace(BUNDLED_FRAME, (frame, bundle: string, line: string, column: string) => {
    if (!existsSync(`${bundle}.map`)) return frame;
    const map = maps.get(bundle) ?? new SourceMap(JSON.parse(readFileSync(`${bundle}.map`, 'utf8')));
    maps.set(bundle, map);
    const origin = map.findOrigin(Number(line), Number(column));
    if (!('fileName' in origin)) return frame;
    return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
  });
}
