import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shallow } from 'zustand/vanilla/shallow';
import { makeEvidenceDir, type Project } from '../../base/project.ts';
import { checkedOutBranch } from '../../lanes/git/repository.ts';
import { recommendationFor } from '../../metrics/recommend.ts';
import { questionTitle } from '../../policy/questions/options.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import type { Dashboard, StateChange, StoreState } from '../dashboard.ts';
import { awayNews, conditionOf, progressOf } from '../selectors/condition.ts';
import { failure } from '../slices/navigation.ts';
import { watchPulse } from './engine-pulse.ts';
import { EvidenceSource } from './evidence.ts';
import { differs, readWorld } from './world.ts';

// Output is gathered outside the store and shown at this pace, however fast it comes.
const TICK_MS = 150;
const TICKS_PER_READING = 3;
const TICKS_PER_BRANCH = 100;
const READING_MS = { least: 2000, perCharacter: 60 };
const AWAY_AFTER_MS = 15 * 60_000;

/**
 * Keeps the store up with the files, the journal, the logs and the clock, until the result is called.
 * If `calm`, as for a screen reader, the clock and the logs move on only with a key or with news.
 */
export function watchProject(dashboard: Dashboard, { calm = false } = {}): () => void {
  const { getState, setState, subscribe, journal } = dashboard;
  const evidence = new EvidenceSource(getState().project);
  const ending = new AbortController();
  let ticks = 0;
  let timer: NodeJS.Timeout;

  function showEvidence() {
    const state = getState();
    const { outputs, record, gateLog } = evidence.read(state);
    const isNew = !shallow(outputs, state.outputs) || record !== state.record || gateLog !== state.gateLog;
    if (isNew) setState({ outputs, record, gateLog });
  }

  function guarded(act: () => void) {
    try {
      act();
    } catch (error) {
      if (getState().feedback?.kind !== 'failed') setState(failure(error));
    }
  }

  function tick() {
    guarded(() => {
      if (!journal.caughtUp) return catchUp(dashboard);
      evidence.advance();
      look(dashboard, ticks++, calm);
      if (!calm) showEvidence();
    });
    timer = setTimeout(tick, journal.caughtUp ? TICK_MS : 0);
  }

  // At once, so that a new selection and its evidence are drawn in one frame.
  const stops = [subscribe(() => guarded(showEvidence)), announce(dashboard), () => ending.abort()];
  watchPulse(dashboard, ending.signal).catch((error) => setState(failure(error)));
  tick();
  guarded(showEvidence);
  return () => {
    clearTimeout(timer);
    for (const stop of stops) stop();
    markLook(getState().project, getState().lastInputAt);
  };
}

/** A short journal is whole in the first frame; a long one follows in slices, with keys served between them. */
function catchUp(dashboard: Dashboard): void {
  dashboard.journal.advance();
  if (!dashboard.journal.caughtUp) return;
  dashboard.setState(journalNow(dashboard));
  if (!awayNews(dashboard.getState())) dashboard.setState({ awaySince: undefined });
}

function look(dashboard: Dashboard, tick: number, calm: boolean): void {
  const { getState, setState } = dashboard;
  const state = getState();
  const now = Date.now();
  const happened = dashboard.journal.advance();
  // The clock is shown in seconds only while something runs.
  const unit = state.engine === 'up' ? 1000 : 10_000;
  const aged = calm ? state.lastInputAt > state.now : Math.floor(now / unit) !== Math.floor(state.now / unit);
  if (happened || aged || tick % TICKS_PER_READING === 0) {
    const world = readWorld(state.project, state);
    if (happened || aged || differs(world, state)) setState(world);
    if (happened || world.files.config !== state.files.config) setState(journalNow(dashboard));
  }
  if (hasExpired(state, now)) setState({ feedback: undefined });
  // A dashboard left open and untouched counts as an absence too.
  const isAway = now - state.lastInputAt > AWAY_AFTER_MS;
  if (isAway && state.awaySince === undefined) setState({ awaySince: state.lastInputAt });
  if (tick % TICKS_PER_BRANCH === 0) {
    checkedOutBranch(state.project).then((branch) => branch !== state.branch && setState({ branch }));
  }
}

function journalNow({ journal, getState }: Dashboard): StateChange {
  const { config } = getState().files;
  const adviceFor = (role: string) => recommendationFor(role, journal.tally.trials, config)?.text;
  const advice = [...config.roles.keys()].map((role) => [role, adviceFor(role)]);
  return { journal: journal.snapshot(), advice: Object.fromEntries(advice) };
}

/** A reply gives the Why line back once it can have been read. A failure stays until the next key. */
const hasExpired = ({ feedback }: StoreState, now: number): boolean =>
  (feedback?.kind === 'done' || feedback?.kind === 'hint') &&
  now - feedback.at > READING_MS.least + READING_MS.perCharacter * feedback.text.length;

/** Keeps the window's title current, and rings once for each new question, a dead or frozen engine and the end of the plan. */
function announce({ getState, subscribe, host }: Dashboard): () => void {
  host.setTitle(windowTitle(getState()));
  return subscribe((state, before) => {
    if (state.status === before.status && state.engine === before.engine && state.problem === before.problem) return;
    if (windowTitle(state) !== windowTitle(before)) host.setTitle(windowTitle(state));
    const news = newsOf(state, before);
    if (news) host.alert(`${basename(state.project.dir)}: ${news}`);
  });
}

function windowTitle(state: StoreState): string {
  const { done, total } = progressOf(state);
  const asks = state.files.state.questions.length > 0 ? '(!) ' : '';
  return `${asks}${basename(state.project.dir)}: ${conditionOf(state)} ${done}/${total} · pitwall`;
}

function newsOf(state: StoreState, before: StoreState): string | undefined {
  const known = new Set(before.files.state.questions.map(({ id }) => id));
  const question = state.files.state.questions.find(({ id }) => !known.has(id));
  if (question)
    return `${isErrandId(question.step) ? '' : `${question.step}: `}${questionTitle(question, state.files.config)}`;
  if (state.engine === 'died' && before.engine === 'up') return 'The engine died.';
  if (state.engine === 'frozen' && before.engine === 'up') return 'The engine does not answer.';
  return state.status.state === 'done' && before.status.state === 'running' ? 'The plan is finished.' : undefined;
}

const markPath = (project: Project): string => join(project.evidenceDir, 'last-look');

/** When the user last opened a dashboard, or pressed a key in one, on this project, or zero. */
export const readLastLook = (project: Project): number =>
  statSync(markPath(project), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function markLook(project: Project, at: number): void {
  try {
    makeEvidenceDir(project);
    writeFileSync(markPath(project), '');
    utimesSync(markPath(project), new Date(at), new Date(at));
  } catch {
    // On a full or read-only disk the next summary merely starts earlier.
  }
}
