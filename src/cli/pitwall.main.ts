import { config } from 'zod';
import { exitOnUncaught } from '../base/error-log.ts';
import { plainText } from '../base/text.ts';
import { execute } from './execute.ts';

const printTo = (stream: NodeJS.WriteStream) => {
  // The reader has gone, as `head` does. No work depends on this process.
  stream.on('error', () => {});
  return (text: string) => void stream.write(`${plainText(text)}\n`);
};

exitOnUncaught();
// Compiling a schema pays off only in the engine, which reads the state thousands of times.
config({ jitless: true });
// Set when Pitwall is started from a git hook or alias, they would point every git command at the checkout.
for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'])
  delete process.env[name];
const io = { cwd: process.cwd(), out: printTo(process.stdout), err: printTo(process.stderr), standalone: true };
process.exitCode = await execute(process.argv.slice(2), io);
