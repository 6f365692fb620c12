import { setFlagsFromString } from 'node:v8';

/**
 * For a process that lives long and makes much garbage. V8 would let its heap grow fourfold between collections, and
 * every git command forks the process, which takes longer the more memory it has touched.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
}
