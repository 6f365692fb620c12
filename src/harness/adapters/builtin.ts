import { programCommand, version } from '../../base/package.ts';
import type { Adapter } from '../adapter.ts';
import { runFiles } from '../run-files.ts';
import { nativeProtocol } from './native-protocol.ts';

export const builtin: Adapter = {
  ...nativeProtocol,
  launch: (_, dir) => ({ argv: [...programCommand('worker'), runFiles(dir).request] }),
  inspect: async () => ({ version: version() }),
};
