// What a job's workers changed that does not land.

import { posix } from 'node:path';
import { union } from '../../base/data.ts';
import { listOf, oneLine } from '../../base/text.ts';
import type { Attempt } from '../state/attempt.ts';

/** One phrase for each reason. */
export const describeSetAside = (entries: Attempt['setAside']): string[] =>
  [...new Set(entries.map(({ why }) => why))].map((why) => {
    const paths = union(...entries.filter((entry) => entry.why === why).map((entry) => entry.paths));
    return `${oneLine(listOf(paths, 10), 500)} (${why ?? 'out of scope'})`;
  });

/** Whether a text speaks of one of these files, and so may claim it. */
export const speaksOf = (text: string, paths: string[]): boolean =>
  paths.some((path) => {
    const { base, name } = posix.parse(path);
    const words = text.toLowerCase().split(/[^\p{L}\d_-]+/u);
    return text.includes(base) || (name.length > 3 && words.includes(name.toLowerCase()));
  });
