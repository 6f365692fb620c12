import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Project } from '../base/project.ts';
import { escapeName } from '../lanes/refs/names.ts';

export const gateLogsDir = (project: Project, step: string): string =>
  join(project.evidenceDir, 'gates', escapeName(step));

export const uniqueName = (): string => `${Date.now().toString(36)}${randomUUID().slice(0, 3)}`;
