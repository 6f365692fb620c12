import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseJsonc } from '../../src/base/files/data-files.ts';
import { readIfThere } from '../../src/base/files/files.ts';

export const SERVER = join(import.meta.dirname, 'mcp-server.js');

/** Adds a server that leaves the file `id` in `marks` when it starts. */
export function addServer(file, keys, id, marks) {
  const [command, args] = [process.execPath, [SERVER, id, marks]];
  mkdirSync(dirname(file), { recursive: true });
  if (file.endsWith('.toml'))
    return appendFileSync(file, `\n[${keys}.${id}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`);
  const settings = parseJsonc(readIfThere(file) ?? '');
  const table = keys.reduce((parent, key) => Object.assign(parent, { [key]: parent[key] ?? {} })[key], settings);
  table[id] = keys[0] === 'mcp' ? { type: 'local', command: [command, ...args] } : { command, args };
  writeFileSync(file, JSON.stringify(settings));
}
