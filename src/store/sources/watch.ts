import { checkedOutBranch } from '../../lanes/repository.ts';
import { failure } from '../feedback.ts';
import { awayOf } from '../parts/away.ts';
import { liveRuns } from '../parts/runs.ts';
import type { Dashboard, State } from '../state.ts';
import { announce } from './announce.ts';
import { markLook } from './last-look.ts';
import { differs, readWorld } from './world.ts';

// Output is gathered outside the store and shown at this pace, however fast it comes.
const TICK_MS = 150;
const TICKS_PER_READING = 3;
const TICKS_PER_BRANCH = 100;
const READING_MS = { least: 2000, perCharacter: 60 };
const AWAY_AFTER_MS = 15 * 60_000;

/** Keeps the store up with the files, the journal, the logs and the clock, until the result is called. */
export function watch(dashboard: Dashboard): () => void {
  const { setup, history } = dashboard.getState();
  const stopAnnouncing = announce(dashboard);
  let ticks = 0;
  let timer: NodeJS.Timeout;

  function tick() {
    try {
      if (history.caughtUp) look(dashboard, ticks++);
      else catchUp(dashboard);
    } catch (error) {
      dashboard.setState(failure(error));
    }
    timer = setTimeout(tick, history.caughtUp ? TICK_MS : 0);
  }

  tick();
  return () => {
    clearTimeout(timer);
    stopAnnouncing();
    markLook(setup.project, dashboard.getState().lastKeyAt);
  };
}

/** A short journal is whole in the first frame; a long one follows in slices, with keys served between them. */
function catchUp({ getState, setState }: Dashboard): void {
  const state = getState();
  state.history.advance();
  if (state.history.caughtUp) setState(awayOf(state) ? {} : { awaySince: undefined });
}

function look(dashboard: Dashboard, tick: number): void {
  const { getState, setState } = dashboard;
  const state = getState();
  const now = Date.now();
  const happened = state.history.advance();
  // The clock is shown in seconds only while something runs.
  const unit = state.engine === 'up' ? 1000 : 10_000;
  const aged = Math.floor(now / unit) !== Math.floor(state.now / unit);
  if (happened || aged || tick % TICKS_PER_READING === 0) {
    const world = readWorld(state.setup.project, state);
    if (happened || aged || differs(world, state)) setState(world);
  }
  if (state.evidence.advance(liveRuns(state).length)) setState({});
  if (hasExpired(state, now)) setState({ feedback: undefined });
  // A dashboard left open and untouched counts as an absence too.
  if (state.awaySince === undefined && now - state.lastKeyAt > AWAY_AFTER_MS) setState({ awaySince: state.lastKeyAt });
  if (tick % TICKS_PER_BRANCH === 0) {
    checkedOutBranch(state.setup.project).then((branch) => branch !== state.branch && setState({ branch }));
  }
}

/** A reply gives the Why line back once it can have been read. A failure stays until the next key. */
const hasExpired = ({ feedback }: State, now: number): boolean =>
  (feedback?.kind === 'done' || feedback?.kind === 'hint') &&
  now - feedback.at > READING_MS.least + READING_MS.perCharacter * feedback.text.length;
