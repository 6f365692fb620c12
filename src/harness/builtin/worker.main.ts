// `worker.js REQUEST_FILE` is the builtin worker. It plays one run in JSON lines.
import { EXIT } from '../../base/errors.ts';
import { serveRun } from '../own-program.ts';
import { work } from './work.ts';

const [requestFile] = process.argv.slice(2);
if (!requestFile) {
  console.error("This is Pitwall's builtin worker, which the engine starts. Use `pitwall run`.");
  process.exit(EXIT.usage);
}

await serveRun(requestFile, work);
