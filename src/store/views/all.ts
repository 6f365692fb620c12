// Every view.
export { board } from './board.ts';
export { decisions } from './decisions.ts';
export { diff } from './diff.ts';
export { kanban } from './kanban.ts';
export { main } from './main.ts';
export { models } from './models.ts';
export { questions } from './questions.ts';
export { reader } from './reader.ts';
export { runs } from './runs.ts';
export { stats } from './stats.ts';
export { worker } from './worker.ts';
