export { askErrand } from './ask.ts';
export { debateErrand } from './debate.ts';
export { planErrand } from './plan.ts';
export { releaseErrand } from './release.ts';
export { talkErrand } from './talk.ts';
