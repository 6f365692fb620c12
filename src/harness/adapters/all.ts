// Every harness that a slot can name without settings of its own, by that name.
export { builtin } from './builtin.ts';
export { claude } from './claude.ts';
export { codex } from './codex.ts';
export { gemini } from './gemini.ts';
export { omp } from './omp.ts';
export { opencode } from './opencode.ts';
export { pi } from './pi.ts';
