// Every harness that a slot can name without settings of its own, by that name.
export { builtin } from './builtin.ts';
export { claude } from './claude/adapter.ts';
export { codex } from './codex/adapter.ts';
export { gemini } from './gemini/adapter.ts';
export { omp } from './omp/adapter.ts';
export { opencode } from './opencode/adapter.ts';
export { pi } from './pi/adapter.ts';
