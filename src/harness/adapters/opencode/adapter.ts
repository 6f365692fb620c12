import type { Adapter } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { flag, getsShell } from '../launching.ts';
import { takeBackAll } from '../needs/lent-login.ts';
import { opencodeTranslator } from './events.ts';
import { opencodeNeeds, withoutServers } from './needs.ts';

// A permission left at "ask" ends the run with exit 0, hence --auto. Without a title it pays a model for one.
const HEADLESS = 'opencode run --format json --thinking --auto --title worker --print-logs --log-level ERROR';
const WRITING = { task: 'deny', question: 'deny' };
const READING = { ...WRITING, edit: 'deny' };
const ENV = { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_SHARE: '1' };

export const opencode: Adapter = {
  install: 'npm install -g opencode-ai',
  translator: opencodeTranslator,
  needs: opencodeNeeds,

  launch(request) {
    const { slot, writes } = request;
    const permission = { ...(writes === 'nothing' ? READING : WRITING), ...(!getsShell(request) && { bash: 'deny' }) };
    return {
      argv: [...HEADLESS.split(' '), ...flag('--model', slot.model), ...flag('--variant', slot.effort)],
      // Its logins are in a file of their own, so no session need be kept.
      env: {
        ...ENV,
        ...withoutServers(request),
        OPENCODE_DB: ':memory:',
        OPENCODE_PERMISSION: JSON.stringify(permission),
      },
    };
  },

  tidy: (request) => takeBackAll(opencodeNeeds(request)),

  inspect: async (_slot, _config, probe) => ({
    version: await askVersion('opencode', probe),
    listingNeedsLogin: 'Run "opencode auth login".',
  }),

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['opencode', 'models', '--verbose'], { env: ENV });
    return [...stdout.matchAll(/^(\S+\/.+)\n(\{\n[\s\S]*?^\})$/gm)].map(([, id = '', json = '']) => ({
      id,
      efforts: Object.keys(JSON.parse(json).variants ?? {}),
    }));
  },
};
