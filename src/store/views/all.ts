import type { State } from '../state.ts';
import { board } from './board.ts';
import { decisions } from './decisions.ts';
import { diff } from './diff.ts';
import { kanban } from './kanban.ts';
import { main } from './main.ts';
import { models } from './models.ts';
import { questions } from './questions.ts';
import { reader } from './reader.ts';
import { runs } from './runs.ts';
import { stats } from './stats.ts';
import type { View } from './view.ts';
import { worker } from './worker.ts';

export const VIEWS: View[] = [board, main, runs, models, kanban, decisions, stats, worker, diff, questions, reader];

export const viewOf = (state: State): View => VIEWS.find(({ name }) => name === state.view) ?? board;
