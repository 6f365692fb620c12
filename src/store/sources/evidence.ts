import { existsSync } from 'node:fs';
import type { WorkerResult } from '../../base/contract.ts';
import { union } from '../../base/data.ts';
import { readEnd, sizeOf } from '../../base/files/evidence-files.ts';
import { lastCall } from '../../base/last-call.ts';
import { type Project, runDir } from '../../base/project.ts';
import { readRequest, runFiles } from '../../harness/runs/run-files.ts';
import { readAssignment } from '../../harness/runs/run-folder.ts';
import { openTranscript } from '../../harness/runs/transcript.ts';
import { fields, git } from '../../lanes/git/git.ts';
import { NO_MONITOR } from '../../lanes/git/tracked-links.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf } from '../../policy/context.ts';
import { readFiles } from '../../project/files.ts';
import { latestCommitOf } from '../../project/landed-commits.ts';
import { readStepRecord } from '../../project/step-record.ts';
import type { StoreState } from '../dashboard.ts';
import { runningGate } from '../selectors/pipeline.ts';
import { runsInFlight, shownRun } from '../selectors/runs.ts';
import { selectedStep } from '../selectors/steps.ts';
import { Feed } from './feed.ts';
import { shortenerFor } from './lane-paths.ts';

/** What is read from the evidence folder for the live workers and for the selection. */
export interface Evidence {
  outputs: Record<string, RunOutput | undefined>;
  /** The selected step's, if it has landed. */
  record?: ReturnType<typeof readStepRecord>;
  /** The end of the log of the gate that runs for it. */
  gateLog?: string;
}

type RunOutput = ReturnType<OutputSource['snapshot']>;

const LAST_BYTES = 1024 * 1024;
const SLICE_BYTES = 512 * 1024;
const GATE_TAIL_BYTES = 16 * 1024;
const MOST_FINISHED = 12;
const MOST_AT_ONCE = 8;

export class EvidenceSource {
  readonly #outputs = new Map<string, OutputSource>();
  #shown = '';
  readonly #record = lastCall((step: string, card?: Card, _landedAt?: number) =>
    readStepRecord(this.project, step, card),
  );
  readonly #gateLog = lastCall((path: string, _size: number) => readLog(path, GATE_TAIL_BYTES));

  constructor(readonly project: Project) {}

  /** Reads what the workers have written meanwhile: the one in sight always, and of many others a few in turn. */
  advance(): void {
    const due = [...this.#outputs.values()].sort((a, b) => a.readAt - b.readAt).slice(0, MOST_AT_ONCE);
    for (const output of new Set([...due, this.#outputs.get(this.#shown)])) output?.advance();
  }

  /** The parts that have not changed keep their identity. */
  read(state: StoreState): Evidence {
    const step = selectedStep(state);
    // Review shows no transcript, and its selection moves with every mark.
    const shown = state.view === 'review' ? undefined : shownRun(state);
    this.#shown = shown?.id ?? '';
    const runs = [...runsInFlight(state), ...(shown ? [shown] : [])];
    const outputs = Object.fromEntries(runs.map(({ id }) => [id, this.#open(id).latest]));
    for (const id of [...this.#outputs.keys()].slice(0, -(runs.length + MOST_FINISHED))) this.#outputs.delete(id);
    const log = step && runningGate(state, step.id)?.log;
    return {
      outputs,
      record:
        step?.status === 'done'
          ? this.#record(step.id, cardOf(state.files.plan, step.id), state.journal.landings.get(step.id)?.at)
          : undefined,
      gateLog: log && existsSync(log) ? this.#gateLog(log, sizeOf(log)) : undefined,
    };
  }

  #open(run: string): OutputSource {
    const output = this.#outputs.get(run) ?? new OutputSource(runDir(this.project, run));
    // The map's order is that of last use.
    this.#outputs.delete(run);
    this.#outputs.set(run, output);
    return output;
  }
}

class OutputSource {
  latest: RunOutput;
  readAt = 0;
  readonly #feed = new Feed((text) => this.#shorten?.(text) ?? text);
  readonly #transcript;
  #shorten?: (text: string) => string;
  #ending?: { result?: WorkerResult };

  constructor(readonly dir: string) {
    this.#transcript = openTranscript(dir, { lastBytes: LAST_BYTES });
    this.advance();
    this.latest = this.snapshot();
  }

  advance(): void {
    this.readAt = performance.now();
    const events = this.#transcript.read(SLICE_BYTES);
    const request = this.#shorten ? undefined : readRequest(this.dir);
    if (request) this.#shorten = shortenerFor(request);
    for (const event of events) this.#feed.add(event);
    const hasJustEnded = !this.#ending && existsSync(runFiles(this.dir).report);
    if (hasJustEnded) this.#ending = { result: this.#readResult() };
    if (events.length > 0 || hasJustEnded || this.#transcript.lastOutputAt() !== this.latest?.lastOutputAt)
      this.latest = this.snapshot();
  }

  #readResult(): WorkerResult | undefined {
    const result = this.#transcript.result();
    const shortened = (_: string, value: unknown) => (typeof value === 'string' ? this.#feed.shorten(value) : value);
    return result && JSON.parse(JSON.stringify(result), shortened);
  }

  snapshot() {
    const { lines, todos, retries } = this.#feed;
    const isCut = lines.dropped > 0 || this.#transcript.skippedBytes > 0;
    const [usage, lastOutputAt] = [{ ...this.#transcript.usage() }, this.#transcript.lastOutputAt()];
    return { lines: lines.snapshot(), isCut, todos, retries, usage, lastOutputAt, result: this.#ending?.result };
  }
}

/** The end of a gate's log, or nothing if it is gone. */
export function readLog(path: string, most = LAST_BYTES): string | undefined {
  if (!existsSync(path)) return undefined;
  return `${sizeOf(path) > most ? '… (only the end of the log is shown)\n' : ''}${readEnd(path, most)}`;
}

// What components give to `useResource`.

export { listModels } from '../../harness/model-list.ts';
export { checkSlot } from '../../harness/readiness.ts';

export async function commitOfStep(project: Project, id: string): Promise<string | undefined> {
  const card = cardOf(readFiles(project).plan, id);
  return card && latestCommitOf(project, card);
}

export const assignmentOf = (project: Project, run: string): string =>
  readAssignment(runDir(project, run)) ?? 'The assignment has been pruned.';

/** From the project's folder. */
export async function listFiles({ dir }: Project): Promise<string[]> {
  const listed = await git(dir, [...NO_MONITOR, 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return union(fields(listed));
}
