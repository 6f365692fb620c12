import { existsSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Outcome, Usage } from '../../base/contract.ts';
import { readJson, writeJson } from '../../base/files/evidence-files.ts';
import { redactAll, redactFile } from '../../base/secrets/redact.ts';
import { endRun } from '../../exec/processes.ts';
import type { Breach } from '../forbidden-commands.ts';
import { crashed, notInstalled } from '../outcomes/failures.ts';
import { heldTo, noResult } from '../outcomes/result.ts';
import { readRequest, runFiles } from './run-files.ts';
import { RunOutput } from './run-output.ts';
import { lastActivityAt, logSize, MAX_LOG_BYTES, READ_BYTES, type Watch, watchRun } from './watch.ts';
import { readClaim, readExit } from './wrapper.ts';

export interface RunReport {
  outcome: Outcome;
  usage: Usage;
  ms: number;
  /** Absent if there are none. */
  flagged?: Breach[];
}

/**
 * Sees a run through from wherever it stands: not started, alive, finished or vanished. It may be cut off at any point
 * and called again. When it returns, all of the run's processes have ended. An abort rejects, and leaves them running.
 */
export async function superviseRun(dir: string, watch: Watch): Promise<RunReport> {
  const files = runFiles(dir);
  const earlier = readJson<RunReport>(files.report);
  if (earlier) return earlier;
  const request = readRequest(dir);
  if (!request) {
    await endRun(watch.id);
    return { outcome: { kind: 'interrupted' }, usage: {}, ms: 0 };
  }

  const output = new RunOutput(dir, request);
  let announced = false;
  const onAnswered = () => {
    if (!announced) watch.onAnswered();
    announced = true;
  };
  const { ending, group } = await watchRun(request, output, { ...watch, onAnswered });
  if (ending) writeJson(files.ending, ending);
  await endRun(watch.id, group);
  await output.adapter.tidy?.(request, dir);

  while (output.hasUnread && logSize(dir) <= MAX_LOG_BYTES) {
    output.read(READ_BYTES);
    await breathe();
  }
  output.readRest();
  if (output.answered) onAnswered();

  const claim = readClaim(dir);
  const ms = claim ? Math.max(0, Math.round(lastActivityAt(dir) - claim.at)) : 0;
  const { usage, flagged } = output;
  const needed = request.fields?.filter((field) => !request.optional?.includes(field)) ?? [];
  const outcome = redactAll(heldTo(needed, settleOutcome(output)));
  const report = { outcome, usage, ms, ...(flagged.length > 0 && { flagged }) };
  await Promise.all([files.stdout, files.stderr].map(redactFile));
  writeJson(files.usage, report.usage);
  writeJson(files.report, report);
  return report;
}

function settleOutcome(output: RunOutput): Outcome {
  const files = runFiles(output.dir);
  // What a harness says once it is signalled is about the signal, unless it is a result.
  if (output.outcome?.kind === 'result') return output.outcome;
  const ending = readJson<Outcome>(files.ending);
  if (ending) return ending;
  const exit = readExit(output.dir);
  if (!exit || !existsSync(files.request)) return output.conclude() ?? { kind: 'interrupted' };
  if ('missing' in exit) return notInstalled(exit.missing);
  const given = output.conclude(exit.code);
  return given ?? (exit.code === 0 ? noResult('It exited without a result.') : crashed(exit.code, output.stderrEnd()));
}
