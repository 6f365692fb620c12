// Plays everything around the policy: workers, gates, git and the Human. It keeps its own account of what really
// happened, so that a test need not trust the policy's.
import { createHash } from 'node:crypto';
import { UsageError } from '../../src/base/errors.ts';
import { allOf } from '../../src/config/access.ts';
import { configFromText } from '../../src/config/load.ts';
import { loadProfiles } from '../../src/config/profiles.ts';
import { loadRoles } from '../../src/config/roles.ts';
import { emptyState, stateSchema } from '../../src/memory/state.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { emptyCandidate } from '../../src/policy/candidate.ts';
import { numbered } from '../../src/policy/checks.ts';
import { decide } from '../../src/policy/decide.ts';
import { cardFor } from '../../src/policy/files.ts';
import { rulesDigest } from '../../src/policy/gates.ts';
import { optionsOf } from '../../src/policy/options.ts';
import { reduce } from '../../src/policy/reduce.ts';
import { rule } from '../../src/policy/rule.ts';

const roles = loadRoles('/nowhere');
const { limits } = configFromText('');
const profiles = loadProfiles('/nowhere', roles);
const hashOf = (number) => createHash('sha1').update(String(number)).digest('hex');

export const PRIMARY = { harness: 'claude', model: 'sonnet' };
export const BACKUP = { harness: 'codex', model: 'gpt' };

const OTHER_FIELDS = {
  handoff: { read: ['src/a'], settled: [], assumed: [], open: [], leftOut: [] },
  report: 'Found.',
  debate: true,
  best: 'A',
};

export class World {
  now = 1_000_000;
  state = emptyState();
  hashes = 0;
  edits = 0;
  history = [];
  launches = [];
  records = [];
  /** Real passes. `code` counts the changes that void a verdict, and `text` the edits of the card. */
  passes = [];
  code = 0;
  green = new Set();

  constructor({ profile = 'standard', ...config } = {}) {
    const budgets = { worker: {}, step: {}, run: {} };
    const models = { main: { primary: PRIMARY, backup: BACKUP } };
    const settings = {
      gates: ['project'],
      landGates: ['slow'],
      exclusiveGates: [],
      sandbox: { access: allOf(), asked: allOf() },
      tests: [],
      protected: [],
      conventions: [],
      services: [],
      lanes: 1,
      debate: [],
      learning: true,
      seed: '',
      concurrency: new Map(),
      allow: {},
      limits,
    };
    this.config = { ...settings, profile, budgets, models, roles, profiles, ...config };
    this.editCard();
  }

  get files() {
    return { plan: this.plan, state: this.state, config: this.config, lostGates: [], sandbox: { isOn: true } };
  }

  get job() {
    return this.state.jobs[0];
  }

  get card() {
    return this.plan.cards[0];
  }

  get next() {
    const actions = decide(this.files, this.now);
    return actions.find(({ type }) => type !== 'wait') ?? actions[0];
  }

  /** The clean proof, if one is due beside a judge. */
  get proof() {
    return decide(this.files, this.now).find(({ type }) => type === 'prove');
  }

  editCard() {
    const text = `## S1 — Edit ${++this.edits}\n**Target files:** src\n**Do:**\n- [ ] a\n### Objective gates\n- [ ] \`own\`\n### Judgment gates\n- [ ] b\n`;
    this.plan = parsePlan(text, 'STEPS.md');
  }

  /** Through the schema, as on disk. */
  emit(event, step = 'S1') {
    this.history.push(event);
    this.state = stateSchema.parse(JSON.parse(JSON.stringify(reduce(this.files, step, event, this.now))));
  }

  order(order) {
    try {
      const { state, record } = rule(this.files, { words: '', ...order }, this.now);
      if (record) this.records.push(record);
      this.state = state;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }

  answer(pick) {
    const question = this.state.questions[pick % this.state.questions.length];
    if (!question) return;
    const options = optionsOf(this.config, question).filter((option) => !['skip', 'park'].includes(option));
    const option = options[pick % options.length];
    if (option === 'widen' && this.job.wider) this.changeCode(this.job.wider.role);
    this.order({ type: 'answer', id: question.id, option });
  }

  /** Carries out the policy's next action, with this turn's luck. */
  turn(luck = {}, action = (luck.proves && this.proof) || this.next) {
    if (action.type === 'wait')
      this.now = Math.max(
        this.now,
        action.until ?? decide(this.files, this.now).find(({ until }) => until)?.until ?? 0,
      );
    else this.emit(action.type === 'apply' ? action.event : this[action.type](action, luck), action.step);
    return action;
  }

  /** Until a commit, or a wait that only the Human or a long time can end. */
  play(luckOf = () => ({})) {
    for (let turns = 0; turns < 500; turns++) {
      const action = this.next;
      if (action.type === 'commit' || (action.type === 'wait' && this.state.questions.length > 0)) return action;
      this.turn(luckOf(action));
    }
    throw new Error(`The policy never came to rest. ${this.next.reason}`);
  }

  open() {
    return { type: 'opened', branch: 'main', base: this.newHash(), tree: this.newHash() };
  }

  prepare(_, { red }) {
    const { base, candidate } = this.job;
    return {
      type: 'prepared',
      base,
      tree: candidate.tree,
      results: this.runGates(candidate.tree, ['project'], red === 'flaky' ? undefined : red, false),
    };
  }

  measure() {
    return { type: 'measured', candidate: { ...this.job.candidate, rules: rulesDigest(this.card, this.config) } };
  }

  'catch-up'(_, { conflict } = {}) {
    if (conflict) this.changeCode();
    const candidate = { ...this.job.candidate, tree: this.newHash() };
    return { type: 'rebased', base: this.newHash(), candidate, conflicts: conflict ? ['src/a'] : [], sameCode: false };
  }

  'file-report'() {
    return { type: 'report-filed', entry: 'ADR-001' };
  }

  'file-council'() {
    return { type: 'council-closed' };
  }

  'close-errand'() {
    return { type: 'errand-closed' };
  }

  launch({ role, slot, backup, proves, seat, sitting, step = 'S1' }) {
    const run = {
      id: this.newHash(),
      role,
      slot,
      backup,
      proves,
      seat,
      sitting,
      on: seat === undefined ? undefined : this.job.candidate.tree,
      card: cardFor(this.files, step).digest,
      startedAt: this.now,
      reason: '',
    };
    this.launches.push({ ...run, code: this.code, text: this.edits });
    return { type: 'launched', run };
  }

  watch(
    { run, step },
    { verdict = 'pass', failure, ending, noEvidence, meddles, writes = true, weakens, strays, finding },
  ) {
    const launched = this.launches.find(({ id }) => id === run.id);
    const role = roles.get(run.role);
    const kind = step === 'S1' && !run.sitting && role.writes !== 'scratch' ? role.writes : 'nothing';
    const changed = kind !== 'nothing' && writes ? [weakens ? 'test/old' : `${run.role}/${this.hashes}`] : [];
    const weakened = weakens && changed.length > 0 ? [{ path: 'test/old', why: 'edited', inStep: false }] : [];
    const checks = numbered({ job: this.job, card: this.card }, [...this.job.candidate.checks, ...weakened]);
    const candidate = changed.length > 0 ? this.newCandidate(checks) : this.job.candidate;
    const wider =
      strays && kind !== 'nothing'
        ? { paths: ['lib/x'], candidate: this.newCandidate(checks), needed: Boolean(meddles) }
        : undefined;
    if (changed.length > 0 && !role.judges) this.changeCode();
    if (changed.includes('test/old'))
      for (const pass of this.passes)
        pass.ids = pass.ids.filter((id) => id !== checks.find(({ path }) => path === 'test/old').id);

    const proofs = noEvidence ? [] : run.proves.map((id) => ({ id, ref: 'src/a', note: '', found: 'diff' }));
    const findings = finding || verdict === 'revise' ? [{ ids: [], problem: `Fault ${this.hashes}` }] : [];
    const tampered = meddles && kind === 'nothing' ? ['src/a'] : [];
    const result = { verdict, summary: 'Said.', evidence: [], findings, ...OTHER_FIELDS };
    const outcome = failure
      ? { kind: 'failure', failure }
      : ending
        ? { kind: ending, cause: 'Silence.' }
        : { kind: 'result', result };
    const clean = tampered.length === 0 && (kind === 'targets' || findings.length === 0);
    if (outcome.kind === 'result' && verdict === 'pass' && clean && run.role !== 'main' && !run.sitting) {
      this.passes.push({
        role: run.role,
        ids: proofs.map(({ id }) => id),
        code: kind === 'targets' ? this.code : launched.code,
        text: launched.text,
      });
    }

    const inspection = {
      candidate,
      changed,
      written: changed,
      setAside: tampered,
      tampered,
      wider,
      proofs,
      badRefs: [],
      settings: [],
    };
    return {
      type: 'run-ended',
      run: run.id,
      outcome,
      usage: { inputTokens: 100, cost: 0.1 },
      ms: 10,
      inspection,
      message: 'Do it',
    };
  }

  gates({ commands, mayBeWarm }, { red, warm = true }) {
    const { tree } = this.job.candidate;
    return { type: 'gated', tree, results: this.runGates(tree, commands, red, !(mayBeWarm && warm)) };
  }

  prove({ commands, tree }, { red }) {
    const results = this.runGates(tree, commands, red === 'flaky' ? undefined : red);
    return { type: 'gated', tree, results: results.map((each) => ({ ...each, unconfirmed: each.status !== 'green' })) };
  }

  'try-wider'({ commands }, { red }) {
    return { type: 'wider-gated', results: this.runGates(this.job.wider.candidate.tree, commands, red) };
  }

  /** The ways in which a commit does not land. */
  commit(_, { conflict, red, meddles }) {
    if (red) return { type: meddles ? 'content-refused' : 'message-refused', output: 'No.' };
    if (meddles)
      return { type: 'reformatted', candidate: { ...this.job.candidate, tree: this.newHash() }, paths: ['src/a'] };
    return this['catch-up'](undefined, { conflict });
  }

  runGates(tree, commands, red, clean = true) {
    const results = commands.map((command, index) => ({
      command,
      status: red && index === commands.length - 1 ? red : 'green',
      ms: 1,
      log: '',
      clean,
    }));
    if (red === 'flaky' && tree === this.job.candidate.tree && this.job.baseline !== 'due') this.flaked = true;
    for (const { command, status } of results)
      if (clean && ['green', 'flaky'].includes(status)) this.green.add(`${tree} ${command}`);
    return results;
  }

  /** What a role wrote before its verdict is covered by that verdict. */
  changeCode(author) {
    for (const pass of this.passes) if (pass.role === author && pass.code === this.code) pass.code += 1;
    this.code += 1;
  }

  newHash() {
    return hashOf(this.hashes++);
  }

  newCandidate(checks) {
    return { ...emptyCandidate(this.newHash(), rulesDigest(this.card, this.config)), files: 1, checks };
  }
}
