import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FailureClass } from '../base/contract.ts';
import { formatDuration } from '../base/format.ts';
import type { Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import { prepareRun } from '../harness/runs/run-folder.ts';
import { superviseRun } from '../harness/runs/supervise.ts';
import type { Finding } from './finding.ts';

const LIMIT_MS = 120_000;
const ASSIGNMENT = `This is a test of the connection. Do no work, and give this as your result:

{"verdict": "pass", "summary": "Connected."}
`;

const NO_RESULT = 'A worker must end with the result object. Try another model.';
const WAIT = 'Try again later, or give the role a backup.';
const FIXES: Record<FailureClass, string> = {
  login: 'Log in to the harness again, or correct its key.',
  billing: "Add credit to the provider's account.",
  'usage-limit': WAIT,
  'rate-limit': WAIT,
  overload: WAIT,
  network: "Check the connection, any proxy, and the provider's address.",
  stall: 'Check the connection, and that the server is running.',
  'unknown-model': 'Choose another model with "pitwall model".',
  'context-overflow': 'Choose a model with a larger context window.',
  'not-installed': 'Install it, or choose another harness with "pitwall model".',
  crash: 'Start the harness yourself, and see what it says.',
};

/** One tiny run, made like any other but in an empty folder. */
export async function tryLive(slot: Slot, config: Config): Promise<Omit<Finding, 'subject'>> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall-doctor-')));
  const [dir, cwd] = [join(folder, 'run'), join(folder, 'lane')];
  const id = `doctor-${randomUUID()}`;
  try {
    mkdirSync(cwd);
    const { providers, harnesses } = config;
    const own = harnesses[slot.harness];
    prepareRun(dir, { id, slot, cwd, lane: cwd, writes: 'nothing', env: {}, own, providers }, ASSIGNMENT);
    const { outcome, ms } = await superviseRun(dir, {
      id,
      idleMs: LIMIT_MS / 2,
      workerMs: LIMIT_MS,
      shouldStop: () => false,
      onAnswered() {},
    });
    if (outcome.kind === 'result') return { level: 'ok', text: `answered in ${formatDuration(ms)}` };
    if (outcome.kind === 'interrupted') return { level: 'problem', text: 'Its process vanished.', fix: FIXES.crash };
    if (outcome.kind === 'no-result') return { level: 'problem', text: outcome.cause, fix: NO_RESULT };
    const { class: kind, message, resetAt } = outcome.failure;
    const reset = resetAt ? `It resets in ${formatDuration(resetAt - Date.now())}. ` : '';
    return { level: 'problem', text: message, fix: reset + FIXES[kind] };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
