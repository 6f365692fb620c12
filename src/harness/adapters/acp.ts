import { basename } from 'node:path';
import { programCommand } from '../../base/package.ts';
import type { Description } from '../acp/session.ts';
import type { Adapter, Probe } from '../adapter.ts';
import { UnusableProgram, usableProgram } from '../probe.ts';
import { runFiles } from '../runs/run-files.ts';
import { ownNeeds, takeBackOwn } from './needs/own.ts';
import { withoutServers } from './opencode/needs.ts';
import { nativeProtocol } from './translating.ts';

/** Any Agent Client Protocol agent. The client is a program of its own, so the run outlives the engine like any other. */
export function acp([program = '', ...args]: string[]): Adapter {
  const describe = async (probe: Probe): Promise<Description> => {
    const { stdout } = await probe([...programCommand('acp'), '--describe', usableProgram(program), ...args]);
    return JSON.parse(stdout);
  };
  return {
    ...nativeProtocol,
    needs: (request) => ownNeeds([program], request),
    tidy: (request) => takeBackOwn([program], request),
    launch: (request, dir) => ({
      argv: [...programCommand('acp'), runFiles(dir).request, program, ...args],
      // The protocol has no way to turn off an agent's own servers.
      env: basename(program) === 'opencode' ? withoutServers(request) : {},
    }),

    async inspect(_slot, _config, probe) {
      const { version, failure } = await describe(probe);
      if (!failure) return { version };
      if (failure.class === 'crash')
        throw new UnusableProgram(`"${program}" opened no ACP session. ${failure.message}`);
      const trouble = { text: failure.message, fix: `Start ${program} yourself, and log in.` };
      return failure.class === 'login' ? { problem: trouble } : { doubt: trouble };
    },

    models: async (_harness, _config, probe) => (await describe(probe)).models ?? [],
  };
}
