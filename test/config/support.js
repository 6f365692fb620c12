import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { folderWith } from '../memory/support.js';

export const HARNESSES = ['builtin', 'claude', 'codex', 'opencode'];

/** A `.pitwall/` with these files, and a user whose own settings are `user`. */
export function settingsWith({ project, user, files = {} }) {
  const home = folderWith(user === undefined ? {} : { 'pitwall/config.yaml': user });
  vi.stubEnv('XDG_CONFIG_HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  const memoryDir = folderWith({ ...files, ...(project !== undefined && { 'config.yaml': project }) });
  return {
    memoryDir,
    file: join(memoryDir, 'config.yaml'),
    userFile: join(home, 'pitwall/config.yaml'),
    load: () => loadConfig(memoryDir, HARNESSES),
  };
}
