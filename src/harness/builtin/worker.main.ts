// `worker.js REQUEST_FILE` is the builtin worker. It plays one run and speaks protocol.ts.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import { openInbox } from '../inbox.ts';
import type { WorkerOutput } from '../protocol.ts';
import type { RunRequest } from '../request.ts';
import { work } from './work.ts';

const [requestFile] = process.argv.slice(2);
if (!requestFile) {
  console.error("This is Pitwall's builtin worker, which the engine starts. Use `pitwall run`.");
  process.exit(EXIT.usage);
}

const print = (output: WorkerOutput, done?: () => void) => process.stdout.write(`${JSON.stringify(output)}\n`, done);

const request: RunRequest = JSON.parse(readFileSync(requestFile, 'utf8'));
const inbox = await openInbox(process.stdin);
const outcome = await work({ ...inbox, request, runDir: dirname(resolve(requestFile)), emit: print });

// Stdin, or a command left in the background, could keep the process alive for ever.
print({ type: 'outcome', outcome }, () => process.exit());
