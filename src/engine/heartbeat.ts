import type { Project } from '../base/project.ts';
import { isWatching } from '../policy/context.ts';
import { afterBeat, finishedIn, progressSince } from '../policy/heartbeat.ts';
import { readFiles } from '../project/files.ts';
import { record } from '../project/journal.ts';
import { saveState } from './save-state.ts';

/** The beats of `run --watch`. A machine that has slept through several gets one. */
export class Heartbeat {
  #last?: { at: number; finished: string[] };

  constructor(readonly project: Project) {}

  look(): void {
    const [files, now] = [readFiles(this.project), Date.now()];
    const last = this.#last;
    if (!isWatching(files.state)) this.#last = undefined;
    else if (!last || now >= last.at + files.config.heartbeat) {
      this.#last = { at: now, finished: finishedIn(files) };
      if (!last) return;
      record(this.project, { type: 'beat', ...progressSince(last.finished, files, now) });
      saveState(this.project, files.state, afterBeat(files.state));
    }
  }
}
