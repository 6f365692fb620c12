import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { versionOf } from '../probe.ts';
import { flag, withoutMentions } from './launching.ts';
import { piTranslator } from './pi-events.ts';

const HEADLESS = 'omp --mode json -p --no-session --no-title --no-lsp --no-extensions --approval-mode yolo'.split(' ');
// Naming the tools leaves out sub-agents.
const READING = 'read,grep,glob,todo';
const WRITING = `${READING},edit,write,bash`;
const SETTINGS = {
  // Each of its retries hides a dozen requests, and only the Human may choose another model.
  retry: { maxRetries: 1, maxDelayMs: 30_000, modelFallback: false, waitForUsageReset: false },
  async: { enabled: false },
  bash: { autoBackground: { enabled: false } },
  // A reminder would draw another message after the result.
  todo: { reminders: false },
  memory: { backend: 'off' },
  startup: { checkUpdate: false },
};

export const omp: Adapter = {
  install: 'bun install -g @oh-my-pi/pi-coding-agent',
  encode: withoutMentions,
  translator: piTranslator,

  launch({ slot, writes }, dir) {
    const settings = join(dir, 'settings.yml');
    return {
      argv: [
        ...HEADLESS,
        ...['--config', settings, '--tools', writes === 'nothing' ? READING : WRITING],
        ...flag('--model', slot.model),
        ...flag('--thinking', slot.effort),
      ],
      files: { [settings]: JSON.stringify(SETTINGS) },
    };
  },

  inspect: async (_slot, _config, probe) => ({
    version: await versionOf('omp', probe),
    listingNeedsLogin: 'Run "omp" and use /login.',
  }),

  async models(_harness, _config, probe) {
    const { models }: { models: { selector: string; thinking: string[] | null }[] } = JSON.parse(
      (await probe(['omp', 'models', '--json'])).stdout,
    );
    return models.map(({ selector, thinking }) => ({ id: selector, efforts: thinking ?? [] }));
  },
};
