import type { Adapter } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { flag, notACommand } from '../launching.ts';
import { takeBackAll } from '../needs/lent-login.ts';
import { piTranslator } from './events.ts';
import { piNeeds } from './needs.ts';

// Extensions are where its sub-agents come from, and a project's own settings can run commands.
const HEADLESS = 'pi --mode json -p --no-session --no-extensions --no-prompt-templates --no-approve'.split(' ');
const ENV = { PI_SKIP_VERSION_CHECK: '1' };
const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const INSTALL = 'npm install -g @earendil-works/pi-coding-agent';

export const pi: Adapter = {
  install: INSTALL,
  encode: notACommand,
  translator: piTranslator,
  needs: piNeeds,
  tidy: (request) => takeBackAll(piNeeds(request)),

  launch: ({ slot, writes, sandbox }) => ({
    argv: [
      ...HEADLESS,
      ...flag('--model', slot.model),
      ...flag('--thinking', slot.effort),
      ...(writes === 'nothing' ? ['--tools', `read,grep,find,ls${sandbox ? ',bash' : ''}`] : []),
    ],
    env: ENV,
  }),

  async inspect({ model }, _config, probe) {
    const check = model?.includes('/')
      ? probe(['pi', 'auth', 'check', '--model', model, '--json', '--no-refresh'], { env: ENV })
      : undefined;
    const [version, auth] = await Promise.all([askVersion('pi', probe), check]);
    const fix = `With Node 22.19 or later, run "${INSTALL}". On Node 20, npm picks an old one.`;
    if (version.startsWith('0.')) return { version, problem: { text: `pi ${version} is too old.`, fix } };
    const provider = model?.split('/')[0];
    const problem = { text: `pi has no login for ${provider}.`, fix: `Run "pi auth login ${provider}".` };
    return { version, problem: auth?.stdout.includes('credentials_not_configured') ? problem : undefined };
  },

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['pi', '--no-extensions', '--list-models'], { env: ENV });
    return [...stdout.matchAll(/^(\S+) +(\S+) +\S+ +\S+ +(yes|no) /gm)].map(([, provider, model, thinks]) => ({
      id: `${provider}/${model}`,
      efforts: thinks === 'yes' ? EFFORTS : [],
    }));
  },
};
