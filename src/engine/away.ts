// For a Human who has walked away: word of what needs them, and a machine that stays awake.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Project } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { statusOf } from '../policy/status.ts';
import { readFiles } from './files.ts';
import { followJournal, record } from './journal.ts';
import { publicQuestion } from './public-status.ts';
import { PROJECT_MARK } from './recover.ts';

const NOTIFY_TIMEOUT_MS = 30_000;

// Each holds off idle sleep while `cat` lives, and `cat` ends with the engine, however that ends.
const KEEP_AWAKE: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle', '--who=Pitwall', '--why=Agents are working', 'cat'],
};

export class Away {
  readonly #news: ReturnType<typeof followJournal>;
  readonly #sending = new Set<Promise<unknown>>();
  #awake?: ChildProcess;
  #hasWorked = false;

  constructor(readonly project: Project) {
    this.#news = followJournal(project, 'now');
  }

  look(settled: boolean): void {
    const files = readFiles(this.project);
    const waitsForModel = !files.state.paused && files.state.questions.some(({ outage }) => outage);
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
    // What it starts is the Human's, and not for a later engine to clean up.
    const env = { [PROJECT_MARK]: undefined, PWD: project.dir };
    const options = {
      cwd: project.dir,
      input,
      env,
      stdout: 'ignore',
      stderr: 'ignore',
      timeout: NOTIFY_TIMEOUT_MS,
    } as const;
    // It is large, and nothing else in the engine needs it.
    const sending = import('execa')
      .then(({ execa }) => execa('/bin/sh', ['-c', command], options))
      .catch(({ exitCode }) =>
        record(project, {
          type: 'notice',
          text: `\`${oneLine(command, 80)}\` failed to notify you (exit ${exitCode ?? 'none'}).`,
        }),
      )
      .finally(() => this.#sending.delete(sending));
    this.#sending.add(sending);
  }

  #keepAwake(wanted: boolean): void {
    const [program, ...args] = KEEP_AWAKE[process.platform] ?? [];
    if (wanted && program) {
      // A system without the tool sleeps as it always does.
      this.#awake ??= spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
    } else {
      this.#awake?.stdin?.destroy();
      this.#awake = undefined;
    }
  }
}
