import { shallow } from 'zustand/vanilla/shallow';
import { checkedOutBranch } from '../../lanes/git/repository.ts';
import { recommendationFor } from '../../metrics/recommend.ts';
import { awayNews } from '../selectors/away.ts';
import { failure } from '../slices/feedback.ts';
import type { Change, Dashboard, State } from '../state.ts';
import { announce } from './announce.ts';
import { EvidenceSource } from './evidence.ts';
import { markLook } from './last-look.ts';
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
export function watch(dashboard: Dashboard, { calm = false } = {}): () => void {
  const { getState, setState, subscribe, journal } = dashboard;
  const evidence = new EvidenceSource(getState().project);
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
  const stops = [subscribe(() => guarded(showEvidence)), announce(dashboard)];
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

function journalNow({ journal, getState }: Dashboard): Change {
  const { config } = getState().files;
  const advice = [...config.roles.keys()].map((role) => [
    role,
    recommendationFor(role, journal.tally.trials, config)?.text,
  ]);
  return { journal: journal.snapshot(), advice: Object.fromEntries(advice) };
}

/** A reply gives the Why line back once it can have been read. A failure stays until the next key. */
const hasExpired = ({ feedback }: State, now: number): boolean =>
  (feedback?.kind === 'done' || feedback?.kind === 'hint') &&
  now - feedback.at > READING_MS.least + READING_MS.perCharacter * feedback.text.length;
