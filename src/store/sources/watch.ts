import { checkedOutBranch } from '../../lanes/repository.ts';
import { awayOf } from '../parts/away.ts';
import type { Change, Dashboard, State } from '../state.ts';
import { announce } from './announce.ts';
import { markLook } from './last-look.ts';
import { differs, readWorld } from './world.ts';

// Output is gathered outside the store and shown at this pace, however fast it comes.
const TICK_MS = 150;
const FILES_EVERY_MS = 450;
const BRANCH_EVERY_MS = 15_000;
const READING_MS = { least: 2000, perCharacter: 60 };
const AWAY_AFTER_MS = 15 * 60_000;

/** Keeps the store up with the files, the journal, the logs and the clock, until the result is called. */
export function watch(dashboard: Dashboard): () => void {
  const { setup, history, evidence } = dashboard.getState();
  const stopAnnouncing = announce(dashboard);
  let filesReadAt = Date.now();
  let timer: NodeJS.Timeout;

  function tick() {
    const state = dashboard.getState();
    const now = Date.now();
    const wasCaughtUp = history.caughtUp;
    const happened = history.advance() || history.caughtUp !== wasCaughtUp;
    const printed = evidence.advance();
    // The clock is shown in seconds only while something runs.
    const unit = state.engine === 'up' ? 1000 : 10_000;
    const aged = Math.floor(now / unit) !== Math.floor(state.now / unit);
    if (hasExpired(state, now)) dashboard.setState({ feedback: undefined });
    const due = history.caughtUp && (happened || aged || now - filesReadAt >= FILES_EVERY_MS);
    const world = due ? readWorld(setup.project, state) : undefined;
    if (due) filesReadAt = now;
    if (printed || (world && (happened || aged || differs(world, state)))) {
      dashboard.setState({
        ...world,

        ...(history.caughtUp && absence(state, now, !wasCaughtUp)),
      });
    }
    timer = setTimeout(tick, history.caughtUp ? TICK_MS : 0);
  }

  const readBranch = async () => dashboard.setState({ branch: await checkedOutBranch(setup.project) });
  const branchTimer = setInterval(readBranch, BRANCH_EVERY_MS);
  setImmediate(readBranch);
  // A short journal is whole in the first frame; a long one follows in slices.
  history.advance();
  timer = setTimeout(tick, 0);
  return () => {
    clearTimeout(timer);
    clearInterval(branchTimer);
    stopAnnouncing();
    markLook(setup.project);
  };
}

/** A reply gives the Why line back once it can have been read. A failure stays until the next key. */
const hasExpired = ({ feedback }: State, now: number): boolean =>
  (feedback?.kind === 'done' || feedback?.kind === 'hint') &&
  now - feedback.at > READING_MS.least + READING_MS.perCharacter * feedback.text.length;

/** A dashboard left open and untouched counts as an absence too. */
function absence(state: State, now: number, opening: boolean): Change {
  if (opening) return awayOf(state) ? {} : { awaySince: undefined };
  return state.awaySince === undefined && now - state.lastKeyAt > AWAY_AFTER_MS ? { awaySince: state.lastKeyAt } : {};
}
