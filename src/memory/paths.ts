import { join } from 'node:path';
import type { Project } from '../base/project.ts';

export type MemoryFolder = Pick<Project, 'memoryDir'>;

export const stepsPath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'STEPS.md');

export const statePath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'STATE.yaml');

export const decisionsPath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'DECISIONS.md');
