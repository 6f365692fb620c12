import type { Project } from '../base/project.ts';
import { describeSlot, type Slot } from '../config/models.ts';
import { holds } from '../policy/questions/table.ts';
import { isErrandId } from '../policy/state/errand.ts';
import type { State } from '../policy/state/state.ts';
import { followJournal, type JournalEntry } from '../project/journal.ts';
import { Trials } from './recommend.ts';
import { addTo, NOTHING, sum, type Totals, totalsOfRun } from './totals.ts';

/** What has happened to a step since it last landed. */
interface SinceLanding {
  rolesRun: Set<string>;
  /** The racers' first runs together count as their role's first. */
  racersRun: Set<number>;
  /** Those that gave a result, and so have a part in the landing. */
  roles: Set<string>;
  models: Set<string>;
  /** The model of the racer that went on. The others have no part in the landing. */
  winner?: string;
  failed: boolean;
}

/** The journal's figures, added up entry by entry. The dashboard, `metrics` and `report` all read this. */
export class Tally {
  readonly by = { step: new Map<string, Totals>(), role: new Map<string, Totals>(), model: new Map<string, Totals>() };
  readonly landings = new Map<string, { at: number; commit: string; profile: string }>();
  /** How often each command passed only when it was run again. */
  readonly flaky = new Map<string, number>();
  readonly trials = new Trials();
  totals = NOTHING;
  readonly #rounds = new Map<string, SinceLanding>();
  readonly #races = new Map<string, EntryOfType<'race'>>();
  readonly #helped = new Map<string, string>();

  /** A side task belongs to the step that asked for it. */
  stepOf({ step = '' }: JournalEntry): string {
    return this.#helped.get(step) ?? step;
  }

  /** Gives what the entry added. */
  add(entry: JournalEntry): Totals {
    if (entry.type === 'opened' && entry.step) this.#helped.set(entry.step, entry.about ?? entry.step);
    const step = this.stepOf(entry);
    this.trials.add(entry);
    const added = this.#figuresOf(entry, step);
    if (!added) return NOTHING;
    this.totals = sum(this.totals, added);
    addTo(this.by.step, step, added);
    return added;
  }

  #figuresOf(entry: JournalEntry, step: string): Totals | undefined {
    if (entry.type === 'run-ended') return this.#endRun(entry, this.#roundOf(step));
    if (entry.type === 'gate') return this.#endGate(entry);
    if (entry.type === 'landed') return this.#land(entry, step);
    if (entry.type === 'question-closed' && holds(entry)) return { ...NOTHING, waitMs: entry.waitedMs };
    if (entry.type === 'race') this.#endRace(entry, step);
    if (entry.type === 'attempt') this.#roundOf(step).failed = true;
    return undefined;
  }

  #endRun(entry: EntryOfType<'run-ended'>, round: SinceLanding): Totals {
    const { step = '', role, slot, racer, usage, outcome, ms } = entry;
    // A council and a side task cost the step, but are no try at it.
    const isTry = !entry.sitting && this.stepOf(entry) === step;
    const model = modelOf(slot);
    const hasRun = racer ? round.racersRun.has(racer) : round.rolesRun.has(role);
    const totals = {
      ...totalsOfRun(usage, ms),
      retries: Number(isTry && hasRun && !isErrandId(step)),
      unpriced: Number(usage.cost === undefined && outcome !== 'failure'),
    };
    if (isTry) round.rolesRun.add(role);
    if (racer) round.racersRun.add(racer);
    if (isTry && outcome === 'result') {
      round.roles.add(role);
      if (!racer) round.models.add(model);
    }
    addTo(this.by.role, role, totals);
    addTo(this.by.model, model, totals);
    return totals;
  }

  /** A race that is told again takes the place of the first telling, so a win follows the user's choice. */
  #endRace(race: EntryOfType<'race'>, step: string): void {
    const earlier = this.#races.get(step);
    if (earlier?.startedAt === race.startedAt) this.#countRace(earlier, -1);
    this.#countRace(race, 1);
    this.#races.set(step, race);
    const slot = race.racers.find(({ number }) => number === race.winner.racer)?.slot;
    this.#roundOf(step).winner = slot && modelOf(slot);
  }

  #countRace({ racers, winner }: EntryOfType<'race'>, sign: number): void {
    for (const { number, slot } of racers) {
      const hasWon = number === winner.racer && winner.as !== 'best';
      addTo(this.by.model, modelOf(slot), { ...NOTHING, racers: sign, wins: hasWon ? sign : 0 });
    }
  }

  #endGate({ result: { command, status, ms } }: EntryOfType<'gate'>): Totals {
    if (status === 'flaky') this.flaky.set(command, (this.flaky.get(command) ?? 0) + 1);
    return { ...NOTHING, ms, gateMs: ms, gates: 1, flakyGates: Number(status === 'flaky') };
  }

  #land({ at, commit, profile }: EntryOfType<'landed'>, step: string): Totals | undefined {
    // An engine that is killed just after a landing leaves the next one to tell of it again.
    if (this.landings.get(step)?.commit === commit) return undefined;
    const { roles, models, winner, failed } = this.#roundOf(step);
    if (winner) models.add(winner);
    const totals = { ...NOTHING, landings: 1, firstPasses: Number(!failed) };
    for (const role of roles) addTo(this.by.role, role, totals);
    for (const model of models) addTo(this.by.model, model, totals);
    this.landings.set(step, { at, commit, profile });
    this.#rounds.delete(step);
    return totals;
  }

  #roundOf(step: string): SinceLanding {
    const round = this.#rounds.get(step) ?? {
      rolesRun: new Set(),
      racersRun: new Set(),
      roles: new Set(),
      models: new Set(),
      failed: false,
    };
    this.#rounds.set(step, round);
    return round;
  }
}

const modelOf = (slot: Slot): string => describeSlot({ ...slot, effort: undefined });

export type EntryOfType<Type> = Extract<JournalEntry, { type: Type }>;

const SLICE_BYTES = 4 * 1024 * 1024;

/** Read a slice at a time. */
export function* wholeJournal(project: Project): Generator<JournalEntry> {
  const read = followJournal(project, 'start');
  for (let entries = read(SLICE_BYTES); entries.length > 0; entries = read(SLICE_BYTES)) yield* entries;
}

/** The whole journal, and then each open question as if it were answered now. */
export function* journalSoFar(project: Project, { questions }: State, now: number): Generator<JournalEntry> {
  yield* wholeJournal(project);
  for (const { id, kind, step, askedAt } of questions)
    yield { type: 'question-closed', at: now, step, id, kind, waitedMs: now - askedAt, text: `${id} is still open.` };
}
