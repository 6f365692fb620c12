import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../base/errors.ts';
import { writeAtomic } from '../base/files/files.ts';
import { linkStats } from '../base/files/paths.ts';
import { readTemplate, schemaPath, shippedSchema } from '../base/package.ts';
import { renderBlock } from '../base/yaml/render.ts';
import type { ProposedSettings } from './proposal.ts';

const FILES = ['STEPS.md', 'DECISIONS.md', 'config.yaml', '.gitignore'];

export function missingFiles(memoryDir: string): string[] {
  const isThere = (name: string) => linkStats(join(memoryDir, name));
  return orRefuse(memoryDir, () => FILES.filter((name) => !isThere(name)));
}

/** Writes the files that are missing, and returns their names. */
export function scaffold(memoryDir: string, settings: ProposedSettings['settings']): string[] {
  const missing = missingFiles(memoryDir);
  orRefuse(memoryDir, () => mkdirSync(memoryDir, { recursive: true }));
  for (const name of missing) {
    const template = readTemplate(name);
    writeAtomic(join(memoryDir, name), name === 'config.yaml' ? withSettings(template, settings) : template);
  }
  if (missing.includes('config.yaml')) {
    mkdirSync(join(memoryDir, 'schemas'), { recursive: true });
    for (const name of ['config', 'profiles']) writeAtomic(join(memoryDir, schemaPath(name)), shippedSchema(name));
  }
  return missing;
}

/** Each setting takes the place of its commented example. */
function withSettings(template: string, settings: Record<string, unknown>): string {
  return template.replace(/^# (\w+):.*(?:\n# {3}.*)*/gm, (example, key: string) =>
    key in settings ? renderBlock({ [key]: settings[key] }, 'readable').join('\n') : example,
  );
}

function orRefuse<Value>(memoryDir: string, act: () => Value): Value {
  try {
    return act();
  } catch (error) {
    throw new UsageError(`${memoryDir} must be a folder that you can write to (${messageOf(error)}). Make it so.`);
  }
}
