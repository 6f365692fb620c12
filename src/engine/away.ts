// For a user who has walked away: word of what needs them, and a machine that stays awake.

import type { Project } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { launchProcess, type Process } from '../exec/launch.ts';
import { situationOf } from '../policy/jobs/find-context.ts';
import { retryTime } from '../policy/questions/table.ts';
import { statusOf } from '../policy/status.ts';
import { readFiles } from '../project/files.ts';
import { followJournal, record } from '../project/journal.ts';
import { publicQuestion } from '../project/public-status.ts';
import { PROJECT_MARK } from './recovery/recover.ts';

const NOTIFY_TIMEOUT_MS = 30_000;

// Each holds off idle sleep while `cat` lives, and `cat` ends with the engine, however that ends.
const KEEP_AWAKE: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle', '--who=Pitwall', '--why=Agents are working', 'cat'],
};

export class Away {
  readonly #news: ReturnType<typeof followJournal>;
  readonly #sending = new Set<Promise<unknown>>();
  #awake?: Process;
  #hasWorked = false;

  constructor(readonly project: Project) {
    this.#news = followJournal(project, 'now');
  }

  look(settled: boolean): void {
    const files = readFiles(this.project);
    const waitsForModel =
      !files.state.paused &&
      files.state.questions.some((each) => retryTime(situationOf(files, each, Date.now()), each) !== undefined);
    this.#keepAwake(!settled || waitsForModel);
    for (const entry of this.#news()) {
      if (entry.type === 'question')
        this.#notify({ event: 'question', text: entry.text, question: publicQuestion(entry.question) });
      if (entry.type === 'beat') this.#notify({ event: 'beat', text: entry.text, progress: entry.progress });
    }
    const status = settled && this.#hasWorked ? statusOf(files, { engineUp: true, now: Date.now() }) : undefined;
    if (status?.state === 'done' && !files.state.onlyErrands) this.#notify({ event: 'done', text: status.reason });
    this.#hasWorked = !settled;
  }

  async finish(): Promise<void> {
    this.#keepAwake(false);
    await Promise.all(this.#sending);
  }

  #notify(message: object): void {
    const { project } = this;
    const command = readFiles(project).config.notify;
    if (!command) return;
    const input = `${JSON.stringify({ ...message, project: project.dir })}\n`;
    // What it starts is the user's, and not for a later engine to clean up.
    const spec = { argv: ['/bin/sh', '-c', command], cwd: project.dir, env: { [PROJECT_MARK]: undefined } };
    const sending = launchProcess(spec, { input, stdio: ['pipe', 'ignore', 'ignore'], timeout: NOTIFY_TIMEOUT_MS })
      .then(({ failed, exitCode = 'none' }) => {
        const text = `\`${oneLine(command, 80)}\` failed to notify you (exit ${exitCode}).`;
        if (failed) record(project, { type: 'notice', text });
      })
      .finally(() => this.#sending.delete(sending));
    this.#sending.add(sending);
  }

  #keepAwake(wanted: boolean): void {
    const argv = KEEP_AWAKE[process.platform];
    if (wanted && argv) {
      // A system without the tool sleeps as it always does.
      this.#awake ??= launchProcess({ argv }, { stdio: ['pipe', 'ignore', 'ignore'] });
    } else {
      this.#awake?.stdin?.destroy();
      this.#awake = undefined;
    }
  }
}
