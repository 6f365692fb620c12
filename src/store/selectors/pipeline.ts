import { formatDuration, shortHash } from '../../base/text.ts';
import { AUTO } from '../../config/defaults.ts';
import { stageGroup } from '../../config/roles/profiles.ts';
import { findTriageRole } from '../../config/roles/traits.ts';
import { isLanding, runsOf } from '../../policy/context.ts';
import { type Errand, kindOfErrand } from '../../policy/errands/kind.ts';
import { liveSlot } from '../../policy/failover/slots.ts';
import { gatesToLand, isGreen, ownGatesOf, resultsOf } from '../../policy/gates/results.ts';
import type { Job } from '../../policy/jobs/kind.ts';
import { isRacing, raceOf } from '../../policy/races/race.ts';
import { itemsOf } from '../../policy/stages/items.ts';
import type { GateResult } from '../../policy/state/results.ts';
import type { StateChange, StoreState } from '../dashboard.ts';
import { pullStations } from './forge.ts';
import { isLive, latestRun, roleTitle, shortName } from './runs.ts';
import { GATES, type Mark, runningMark, type StepDetails, selected } from './steps.ts';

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
  ms?: number;
}

export const LAND = 'the landing';
const YOU = 'the user';
const ROUTE = 'the route';
const COUNCIL = 'the council';

export function stationsOf(state: StoreState, subject: StepDetails): Station[] {
  if (subject.errand) return errandStations(state, subject, subject.errand);
  const { step, job, landed, history } = subject;
  const { name, stages } = history.profile;
  const unlanded = isLanding(job) ? runningMark(state, step.id) : 'todo';
  const mark = step.status === 'done' ? 'passed' : unlanded;
  const who = landed ? shortHash(landed.commit) : step.queue && `queue ${step.queue.place}`;
  const land = { id: LAND, title: 'Land', mark, who } as const;
  const triage = name === AUTO ? triageStation(state, subject) : [];
  if (triage.length > 0 && !routeOf(job)) return [...triage, { id: ROUTE, title: 'The roles it picks', mark }, land];

  const repairer = stages.find(({ repairs }) => repairs) ?? stages[0];
  const lastWriter = repairer && stageGroup(stages, repairer.role).at(-1);
  const loop = stages.flatMap((stage) => [
    ...(stage.beside ? [] : stageGroup(stages, stage.role)).flatMap(({ role }) => councilStation(state, subject, role)),
    { ...roleStation(state, subject, stage.role), beside: stage.beside },
    ...(stage.role === lastWriter?.role ? [gateStation(state, subject)] : []),
  ]);
  return [...triage, ...loop, land, ...pullStations(state, subject)];
}

const routeOf = (job?: Job) => (job?.kind === 'step' ? job.route : undefined);

function triageStation(state: StoreState, subject: StepDetails): Station[] {
  const role = findTriageRole(state.files.config);
  const station = role && roleStation(state, subject, role.name);
  const kind = routeOf(subject.job)?.kind;
  return station ? [kind && station.ms === undefined ? { ...station, mark: 'passed', who: kind } : station] : [];
}

/** It is shown while it sits. */
function councilStation(state: StoreState, { job }: StepDetails, role: string): Station[] {
  const council = job?.council;
  if (!job || council?.role !== role) return [];
  const asks = state.files.state.questions.some(({ step, kind }) => step === job?.id && kind === 'council');
  const mark = asks ? 'waiting' : runningMark(state, job.id);
  return [{ id: COUNCIL, title: 'Council', mark, who: council.sitting }];
}

function errandStations(state: StoreState, subject: StepDetails, errand: Errand): Station[] {
  const { id, kind, parts, reports } = errand;
  const needsYes = state.status.questions.some(({ step, isEditable }) => step === id && isEditable);
  const hasProposed = errand.kind === 'plan' ? errand.proposal : errand.kind === 'debate' && errand.topics.length > 0;
  const handedIn = hasProposed && 'sentBack' in errand && !errand.sentBack ? 1 : reports.length;
  const roles = parts.map(({ role }, at): Station => {
    const station = roleStation(state, subject, role);
    const objects = reports[at]?.findings.length && !reports[at].heard;
    return at < handedIn && station.ms === undefined ? { ...station, mark: objects ? 'sentBack' : 'passed' } : station;
  });
  const you: Station = { id: YOU, title: 'Your yes', mark: needsYes ? 'waiting' : 'todo' };
  const end: Station = { id: LAND, title: kindOfErrand(errand).words.result, mark: 'todo' };
  if (kind === 'release') return [gateStation(state, subject), ...roles, you, end];
  return 'approved' in errand
    ? [...councilStation(state, subject, parts[0].role), ...roles, you, end]
    : [...roles, end];
}

/** Before a step's first change, the only results are those that showed the base to be sound. */
const gateResults = (job?: Job): GateResult[] =>
  job && !isRacing(job) && (job.attempts[0].candidate.files > 0 || job.kind === 'errand')
    ? resultsOf(job.attempts[0])
    : [];

export const runningGate = (state: StoreState, step: string) =>
  state.status.moving.includes(step) ? state.journal.gates.get(step) : undefined;

/** Moves the selection along the loop, starting from where the work is. */
export const moveStation =
  (by: number) =>
  (state: StoreState): StateChange => {
    const subject = selected(state);
    if (!subject) return {};
    const canBeChosen = ({ id, role }: Station) => role || (state.view === 'board' && id === GATES);
    const stations = stationsOf(state, subject).filter(canBeChosen);
    const from = stations.findIndex(({ id }) => id === (state.station ?? latestRun(state, subject.step.id)?.role));
    const station = stations.at(from < 0 ? Math.min(0, by) : (from + by) % stations.length);
    return { step: subject.step.id, station: station?.id, run: undefined };
  };

function roleStation(state: StoreState, subject: StepDetails, role: string): Station {
  const { step, job, history } = subject;
  const run = latestRun(state, step.id, role);
  const live = run && !run.sitting && isLive(state, run);
  const slot = live || step.status === 'done' ? run?.slot : liveSlot(state.files, role, job)?.slot;
  const mark = (): Mark => {
    if (live) return runningMark(state, step.id);
    if (history.passes.some((pass) => pass.role === role) || (step.status === 'done' && !job)) return 'passed';
    const asks = state.files.state.questions.some(
      (question) => question.step === step.id && question.role === role && question.kind !== 'council',
    );
    if (asks) return 'waiting';
    return history.findings.some((finding) => finding.role === role) ? 'sentBack' : 'todo';
  };
  const ms = live && state.engine === 'up' ? state.now - run.startedAt : undefined;
  const station = { id: role, role, title: roleTitle(state, role), mark: mark(), who: slot && shortName(slot), ms };
  if (!isRacing(job) || raceOf(job)?.role !== role) return station;
  const isBuilt = history.race?.racers.every(({ standing }) => standing !== 'building' && standing !== 'waiting');
  return { ...station, mark: isBuilt ? 'passed' : station.mark, who: `×${history.race?.racers.length}` };
}

function gateStation(state: StoreState, { step, job, card }: StepDetails): Station {
  const station = { id: GATES, title: 'Gates' };
  const running = runningGate(state, step.id);
  if (running) return { ...station, mark: 'live', ms: state.now - running.at };
  const results = gateResults(job);
  const green = results.filter(isGreen).length;
  const { config, plan } = state.files;
  const cards = card ? [card] : plan.cards.filter(({ status }) => status === 'done');
  const hasGates =
    config.gates.length + config.landGates.length > 0 || cards.some((each) => ownGatesOf(each).length > 0);
  if (results.length === 0 && !hasGates) return { ...station, mark: 'skipped', who: 'none' };
  if (results.length === 0) return { ...station, mark: step.status === 'done' ? 'passed' : 'todo' };
  return { ...station, mark: green === results.length ? 'passed' : 'failed', who: `${green}/${results.length}` };
}

interface ItemProgress {
  mark: Mark;
  /** Where the evidence is, or how the commands went. */
  ref?: string;
  outcome?: string;
  /** What each role that proved it saw. */
  notes?: { by: string; ref: string; note: string }[];
}

/** The card's items and the project's gates, each with how far it is proved. */
export function cardItems(state: StoreState, { step, card, job, history }: StepDetails) {
  if (!card) return [];
  const isDone = step.status === 'done';
  const results = gateResults(job);
  const proofs = history.passes.flatMap(({ title, evidence }) => evidence.map((each) => ({ ...each, by: title })));
  const running = runningGate(state, step.id)?.command;

  const gate = (commands: string[]): ItemProgress => {
    const own = results.filter(({ command }) => commands.includes(command));
    if (running && commands.includes(running)) return { mark: 'live' };
    if (own.length === 0) return { mark: isDone ? 'passed' : 'todo' };
    const odd = own.find(({ status }) => status !== 'green');
    const time = formatDuration(own.reduce((sum, { ms }) => sum + ms, 0));
    const outcome = odd ? `${odd.status} · ${time}` : time;
    if (!own.every(isGreen)) return { mark: 'failed', outcome };
    return { mark: own.length < commands.length ? 'todo' : 'passed', outcome };
  };
  const proof = (id: string): ItemProgress => {
    const finding = job?.attempts[0].findings.find(({ ids }) => ids.includes(id));
    const ref = proofs.findLast((evidence) => evidence.id === id)?.ref;
    if (finding) return { mark: 'failed', ref: finding.ref };
    if (ref || isDone) return { mark: 'passed', ref, notes: proofs.filter((each) => each.id === id && each.note) };
    return { mark: runsOf(job).some(({ proves }) => proves.includes(id)) ? runningMark(state, step.id) : 'todo' };
  };

  const items = itemsOf(card, job);
  const cardCommands = items.flatMap(({ commands }) => commands);
  const gates = isDone ? results.map(({ command }) => command) : gatesToLand(card, state.files.config);
  return [
    ...items.map(({ id, text, commands }) => ({
      name: id.startsWith(`${step.id}.`) ? id.slice(step.id.length + 1) : id,
      text,
      ...(commands.length ? gate(commands) : proof(id)),
    })),
    ...gates
      .filter((command) => !cardCommands.includes(command))
      .map((command) => ({ name: '$', text: `\`${command}\``, ...gate([command]) })),
  ];
}
