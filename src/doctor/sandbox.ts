import { describeAccess, isEmpty, mergeAccess, OPEN } from '../config/access.ts';
import type { Config } from '../config/types.ts';
import { probe } from '../sandbox/status.ts';
import type { Finding } from './finding.ts';

export async function checkSandbox(config: Config): Promise<Finding> {
  const subject = 'sandbox';
  const { isOn, fault } = await probe(config);
  const reach = 'workers and the code that they write can reach all that you can';
  if (fault && isOn) return { level: 'problem', subject, text: fault, fix: 'Or go without it: `pitwall run` asks.' };
  if (fault) return { level: 'warning', subject, text: `off by your yes, so ${reach}.`, fix: fault };
  if (!isOn) return { level: 'ok', subject, text: `off, as you have set it, so ${reach}` };
  const { network, ...granted } = config.sandbox.access;
  const hosts = network.includes(OPEN) ? 'open' : `closed but for ${["the model's provider", ...network].join(', ')}`;
  const more = isEmpty(mergeAccess(granted)) ? '' : `; lanes may also ${describeAccess(mergeAccess(granted))}`;
  return { level: 'ok', subject, text: `on, and tried; the network is ${hosts}${more}` };
}
