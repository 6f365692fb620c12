import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FileError } from '../base/errors.ts';
import { editFile, readUserFile } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { loadConfig } from '../config/load.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { readState } from '../project/state-file.ts';
import { EDITS } from './edits.ts';

export interface Change {
  file: string;
  before?: string;
  after: string;
  reasons: string[];
  generated?: boolean;
}

/** Writes nothing. It throws if a file is from a newer Pitwall, or cannot be used. */
export function pendingChanges(project: Project): Change[] {
  const { memoryDir } = project;
  readState(project);
  loadConfig(memoryDir, HARNESS_NAMES);
  const changes = new Map<string, Change>();
  for (const { file, why, edit, generated } of EDITS) {
    const path = join(memoryDir, file);
    const earlier = changes.get(file);
    const text = earlier?.after ?? readUserFile(path);
    const after = edit(text, path);
    if (after === undefined || after === text) continue;
    const before = earlier ? earlier.before : text;
    changes.set(file, { file, before, after, reasons: [...(earlier?.reasons ?? []), why], generated });
  }
  return [...changes.values()];
}

export function applyChange({ memoryDir }: Project, { file, before = '', after }: Change): void {
  const path = join(memoryDir, file);
  mkdirSync(dirname(path), { recursive: true });
  editFile(path, (text) => {
    if (text === before) return after;
    throw new FileError({ file: path, line: 1, cause: 'This file has changed meanwhile. Run `pitwall update` again.' });
  });
}
