// Each calls a command, in the view where its result will appear.
import { selectStep, show } from '../slices/navigation.ts';
import type { Change, Dashboard } from '../state.ts';
import { perform, type Work } from './perform.ts';
import { errandReply } from './work.ts';

export const showAfresh = (view: string): Change => ({ ...show(view), ...selectStep(), filter: '' });

function inView(dashboard: Dashboard, view: string, name: string, work: Work) {
  dashboard.setState(showAfresh(view));
  return perform(dashboard, name, work);
}

export const planFromWish = (dashboard: Dashboard, goal: string) =>
  inView(dashboard, 'board', `plan ${goal}`, (api, project, observer) =>
    api.plan(project, { goal }, observer).then(errandReply),
  );

export const planFromFile = (dashboard: Dashboard, path: string) =>
  inView(dashboard, 'board', `plan --file ${path}`, (api, project, observer) =>
    api.plan(project, { file: { cwd: dashboard.setup.cwd, path } }, observer).then(errandReply),
  );

export const addCard = (dashboard: Dashboard, card: { text: string; profile?: string }) =>
  inView(dashboard, 'board', `add ${card.text}`, (api, project) => api.addCard(project, card));

export function importPlan(dashboard: Dashboard, path: string, { dryRun }: { dryRun: boolean }) {
  const request = { cwd: dashboard.setup.cwd, path, dryRun };
  const work: Work = async (api, project) => ({
    notice: api.importPage(await api.importCards(project, request), request),
  });
  return dryRun
    ? perform(dashboard, `import --dry-run ${path}`, work)
    : inView(dashboard, 'board', `import ${path}`, work);
}

export const ask = (dashboard: Dashboard, view: string, request: { role: string; text: string; target?: string }) =>
  inView(dashboard, view, `ask ${request.role} ${request.text}`, (api, project, observer) =>
    api.ask(project, request, observer).then(errandReply),
  );

export function recordDecision(dashboard: Dashboard, words: string) {
  const [title = '', ...why] = words.split('\n');
  return inView(dashboard, 'decisions', `decide ${title}`, (api, project) =>
    api.recordDecision(project, { title, text: why.join('\n') }),
  );
}

export const findTopics = (dashboard: Dashboard, hint: string) =>
  inView(dashboard, 'board', `debate ${hint}`, (api, project, observer) =>
    api.debate(project, { hint }, observer).then(errandReply),
  );

export const release = (dashboard: Dashboard, request: { tag?: string; audit: boolean }) =>
  inView(dashboard, 'board', `release ${request.tag ?? ''}`, (api, project, observer) =>
    api.release(project, request, observer).then(errandReply),
  );
