import { shortHash } from '../../base/format.ts';
import type { Errand } from '../../memory/errands.ts';
import type { GateResult, Job } from '../../memory/state.ts';
import { editableOf } from '../../policy/errands/documents.ts';
import { gatesToLand, isGreen, resultsOf } from '../../policy/gates.ts';
import { profileOf } from '../../policy/profile.ts';
import { liveSlot } from '../../policy/slots.ts';
import { standingHandoffs } from '../../policy/standing.ts';
import type { RunRecord } from '../sources/history.ts';
import type { Change, State } from '../state.ts';
import { stopwatch } from './figures.ts';
import type { Mark } from './marks.ts';
import { allRuns, isLive, latestRun, roleTitle, shortName } from './runs.ts';
import { type Subject, selected, selectedStep } from './selection.ts';

/** A place in a step's loop. `role` is absent for the gates and the landing. */
export interface Station {
  id: string;
  role?: string;
  title: string;
  mark: Mark;
  /** It works side by side with the one before. */
  beside?: boolean;
  /** Shown beneath it: who does it, and how long it has taken. */
  who?: string;
  time?: string;
}

export const GATES = 'the gates';
export const LAND = 'the landing';
const YOU = 'the Human';

export function stationsOf(state: State, subject: Subject): Station[] {
  if (subject.errand) return errandStations(state, subject, subject.errand);
  const { stages } = profileOf(state.files.config, subject.card, subject.job);
  const roles = stages.map(({ role, beside }) => ({ ...roleStation(state, subject, role), beside }));
  const after =
    Math.max(
      0,
      stages.findIndex(({ repairs }) => repairs),
    ) + 1;
  const { step, job, landed } = subject;
  const mark = step.status === 'done' ? 'passed' : job?.landing ? 'live' : 'todo';
  const land = { id: LAND, title: 'Land', mark, who: landed && shortHash(landed.commit) } as const;
  return [...roles.slice(0, after), gateStation(state, subject), ...roles.slice(after), land];
}

const ENDS = { debate: 'List', plan: 'Cards', release: 'Tag', ask: 'Report', talk: 'Answer' };

function errandStations(state: State, subject: Subject, errand: Errand): Station[] {
  const { id, kind, parts, reports, proposal, sentBack } = errand;
  const handedIn = kind === 'plan' ? Number(Boolean(proposal) && !sentBack) : reports.length;
  const asked = state.files.state.questions.filter(({ step }) => step === id);
  const roles = parts.map(({ role }, at): Station => {
    const station = roleStation(state, subject, role);
    const objects = reports[at]?.findings.length && !reports[at].heard;
    return at < handedIn && !station.time ? { ...station, mark: objects ? 'sentBack' : 'passed' } : station;
  });
  const needsYes = asked.some((question) => editableOf(state.files.state, question) !== undefined);
  const you: Station = { id: YOU, title: 'Your yes', mark: needsYes ? 'waiting' : 'todo' };
  const end: Station = { id: LAND, title: ENDS[kind], mark: 'todo' };
  if (kind === 'release') return [gateStation(state, subject), ...roles, you, end];
  return kind === 'plan' || kind === 'debate' ? [...roles, you, end] : [...roles, end];
}

/** Before a step's first change, the only results are those that showed the base to be sound. */
export const gateResults = (job?: Job): GateResult[] =>
  job && (job.candidate.files > 0 || job.kind === 'errand') ? resultsOf(job) : [];

export const runningGate = (state: State, step: string) =>
  state.engine === 'up' ? state.history.gates.get(step) : undefined;

export const handoffsOf = ({ step, job, card }: Subject) =>
  !job ? [] : step.status === 'done' ? job.handoffs : standingHandoffs(job, card);

/** The run that the Worker view shows. */
export const shownRun = (state: State): RunRecord | undefined =>
  allRuns(state).findLast(({ id }) => id === state.run) ??
  latestRun(state, selectedStep(state)?.id, state.station === GATES ? undefined : state.station);

/** Moves the selection along the loop, starting from where the work is. */
export function moveStation(state: State, by: number): Change {
  const subject = selected(state);
  if (!subject) return {};
  const stations = stationsOf(state, subject).filter(
    ({ id, role }) => role || (state.view === 'board' && id === GATES),
  );
  const from = stations.findIndex(({ id }) => id === (state.station ?? latestRun(state, subject.step.id)?.role));
  const station = stations.at(from < 0 ? Math.min(0, by) : (from + by) % stations.length);
  return { step: subject.step.id, station: station?.id, run: undefined };
}

function roleStation(state: State, subject: Subject, role: string): Station {
  const { step, job } = subject;
  const run = latestRun(state, step.id, role);
  const live = run && isLive(state, run);
  const slot = live || step.status === 'done' ? run?.slot : liveSlot(state.files, role, job)?.slot;
  const mark = (): Mark => {
    if (live) return state.engine === 'up' ? 'live' : 'held';
    if (handoffsOf(subject).some((handoff) => handoff.role === role) || (step.status === 'done' && !job))
      return 'passed';
    const asks = state.files.state.questions.some((question) => question.step === step.id && question.role === role);
    return asks ? 'waiting' : job?.findings.some((finding) => finding.role === role) ? 'sentBack' : 'todo';
  };
  return {
    id: role,
    role,
    title: roleTitle(state, role),
    mark: mark(),
    who: slot && shortName(slot),
    time: live ? stopwatch(state.now - run.startedAt) : undefined,
  };
}

function gateStation(state: State, { step, job, card }: Subject): Station {
  const station = { id: GATES, title: 'Gates' };
  const running = runningGate(state, step.id);
  if (running) return { ...station, mark: 'live', time: stopwatch(state.now - running.at) };
  const results = gateResults(job);
  const green = results.filter(isGreen).length;
  if (results.length + gatesToLand(card, state.files.config).length === 0)
    return { ...station, mark: 'skipped', who: 'none' };
  if (results.length === 0) return { ...station, mark: step.status === 'done' ? 'passed' : 'todo' };
  return { ...station, mark: green === results.length ? 'passed' : 'failed', who: `${green}/${results.length}` };
}
