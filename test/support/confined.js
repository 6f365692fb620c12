import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';

export const userConfigOf = (project) => join(project.env.HOME, '.config/pitwall/config.yaml');

/**
 * Turns the sandbox on for a project from `makeProject`. Scripted workers still read their script and write their notes
 * in `$SANDBOX`. The home folder and the checkout in it stay hidden.
 */
export function confined(project, { read = [], write = [], ...rest } = {}) {
  const user = parse(readFileSync(userConfigOf(project), 'utf8'));
  const sandbox = { ...rest, read: [join(import.meta.dirname, '..'), ...read], write: [project.sandbox, ...write] };
  writeFileSync(userConfigOf(project), stringify({ ...user, sandbox }));
  delete project.env.PITWALL_SANDBOX;
  return project;
}
