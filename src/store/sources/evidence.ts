import { statSync } from 'node:fs';
import { readEnd, sizeOf } from '../../base/evidence-files.ts';
import { type Project, runDir } from '../../base/project.ts';
import { linesOf } from '../../base/styled/lines.ts';
import { readStepRecord } from '../../engine/step-record.ts';
import { openTranscript, type Transcript } from '../../harness/transcript.ts';
import { Cache } from './cache.ts';
import { Feed } from './feed.ts';

export interface Output {
  transcript: Transcript;
  feed: Feed;
}

const LAST_BYTES = 1024 * 1024;
const SLICE_BYTES = 512 * 1024;
const MOST_OUTPUTS = 12;

/** Logs, patches and checks: read when a view asks, and never more of them than can be shown. */
export class Evidence {
  /** Large and cheap to read again. */
  readonly texts: Cache;
  /** Small, and slow to learn: each launches a harness. */
  readonly checks: Cache;
  /** Once the Human has asked for it, checks pass over the listings cached on disk. */
  rechecked = false;
  readonly #outputs = new Map<string, Output>();

  constructor(
    readonly project: Project,
    onLoaded: () => void,
  ) {
    this.texts = new Cache(32, onLoaded);
    this.checks = new Cache(200, onLoaded);
  }

  output(run: string): Output {
    const output = this.#outputs.get(run) ?? this.#open(run);
    this.#outputs.delete(run);
    this.#outputs.set(run, output);
    return output;
  }

  /** Reads what the workers have written meanwhile, and says whether there was any. The live ones are all kept open. */
  advance(liveCount: number): boolean {
    for (const run of [...this.#outputs.keys()].slice(0, -(liveCount + MOST_OUTPUTS))) this.#outputs.delete(run);
    return [...this.#outputs.values()].map(readOn).includes(true);
  }

  record(step: string, landedAt = 0) {
    return this.texts.get(`record ${step} ${landedAt}`, () => readStepRecord(this.project, step)).value;
  }

  /** The end of a gate's log, or nothing if it is gone. */
  log(path: string, lastBytes = LAST_BYTES): string[] | undefined {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) return undefined;
    return this.texts.get(`log ${path} ${size} ${lastBytes}`, () => logLines(path, lastBytes)).value;
  }

  #open(run: string): Output {
    const output = {
      transcript: openTranscript(runDir(this.project, run), { lastBytes: LAST_BYTES }),
      feed: new Feed(),
    };
    readOn(output);
    return output;
  }
}

function readOn({ transcript, feed }: Output): boolean {
  const events = transcript.read(SLICE_BYTES);
  for (const event of events) feed.add(event);
  return events.length > 0;
}

function logLines(path: string, most: number): string[] {
  const lines = linesOf(readEnd(path, most));
  return sizeOf(path) > most ? ['… (only the end of the log is shown)', ...lines] : lines;
}
