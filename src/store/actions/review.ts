// What the user does with a diff.

import { clip, listOf } from '../../base/text.ts';
import { codeSpan } from '../../memory/markdown/write.ts';
import { describeLine } from '../../policy/review/comments.ts';
import type { ReviewEntry } from '../../policy/review/list.ts';
import type { CodeLine } from '../../policy/state/review.ts';
import type { Dashboard } from '../dashboard.ts';
import { keyFor } from '../keymap/bindings.ts';
import type { DiffTarget } from '../keymap/diff-keys.ts';
import { isWorking } from '../selectors/condition.ts';
import { showsAllNew } from '../selectors/review.ts';
import { selected } from '../selectors/steps.ts';
import { openToEdit } from '../slices/dialog.ts';
import { hint } from '../slices/navigation.ts';
import { openEditor, runCommand, type Work } from './run-command.ts';

const MOST_CODE = 2000;

/** Keys come faster than orders are taken, and a comment must be saved before it is sent. */
let queue = Promise.resolve(true);

function inTurn(dashboard: Dashboard, name: string, work: Work): Promise<boolean> {
  queue = queue.then(() => runCommand(dashboard, name, work));
  return queue;
}

export async function beginComment(dashboard: Dashboard, target: DiffTarget): Promise<void> {
  const { file, line, draft } = target;
  const { setState } = dashboard;
  if (draft?.place) return setState(openToEdit({ kind: 'comment', step: draft.step, place: draft.place }, draft.text));
  const step = await stepOf(dashboard, target);
  if (!step) return setState(hint('This belongs to no card, so nobody would get the comment.'));
  const on = file.change.live || file.setAside ? undefined : file.change.to;
  const code = line && { code: clip(line.text, MOST_CODE), removed: line.kind === 'removed' || undefined };
  setState(openToEdit({ kind: 'comment', step, place: { path: file.path, line: line?.new ?? 0, ...code, on } }, ''));
}

async function stepOf({ getState, loadApi }: Dashboard, { diff, file, line }: DiffTarget) {
  const state = getState();
  if (!showsAllNew(state)) return selected(state)?.card?.id;
  const number = line?.kind === 'removed' ? undefined : line?.new;
  const commit = await (await loadApi()).commitOfLine(state.project, diff.commits, file.change.to, file.path, number);
  return state.files.state.review.find((landing) => landing.commit === commit)?.step;
}

export const saveComment = (dashboard: Dashboard, comment: { step: string; place: CodeLine; text: string }) =>
  inTurn(dashboard, `comment on ${describeLine(comment.place)}`, (api, project) => api.saveComment(project, comment));

export const sendBack = (dashboard: Dashboard, steps: string[], why: string) =>
  inTurn(dashboard, `reject ${listOf(steps)} ${why}`, async (api, project) => {
    const notices: string[] = [];
    for (const step of steps) notices.push((await api.sendBack(project, { step, why })).notice);
    const said = notices.length > 1 ? `${listOf(steps)} are open again, with your comments.` : notices.join();
    return {
      notice: isWorking(dashboard.getState())
        ? said
        : `${said} ${codeSpan(keyFor(dashboard.getState(), 'start'))} starts the work.`,
    };
  });

export const markReviewed = (dashboard: Dashboard, entries: ReviewEntry[], reviewed = true) =>
  inTurn(dashboard, `review --mark ${entries.map(({ id }) => id).join()}`, (api, project) =>
    api.markReviewed(project, { commits: entries.flatMap(({ commits }) => commits), reviewed }),
  );

export async function editLine(dashboard: Dashboard, { file, line }: DiffTarget): Promise<void> {
  const { getState, setState, loadApi } = dashboard;
  if (file.isBinary) return setState(hint(`${file.path} is not text.`));
  const place = await (await loadApi()).placeToEdit(getState().project, file, line ?? { old: 1, new: 1 });
  if (place.isCopy) setState(hint('That was a copy to read: this code is not in your checkout.'));
  await openEditor(dashboard, place.file, place.line);
}

export async function openPager({ getState, setState, loadApi, host }: Dashboard, { file }: DiffTarget): Promise<void> {
  const [{ project }, api] = [getState(), await loadApi()];
  const [pager, patch] = await Promise.all([api.usersPager(project), api.patchForPager(project, file.change)]);
  const status = await host.page(pager, patch);
  if (status !== 0) setState(hint(`Your pager, ${pager}, ended with status ${status}. Git's core.pager names it.`));
}
