// Plays everything around the policy: the clock, the files and the user, with `players.js` for each effect.
// It keeps its own account of what really happened, so that a test need not trust the policy's.
import { createHash } from 'node:crypto';
import { UsageError } from '../../src/base/errors.ts';
import { userConfigPath } from '../../src/base/project.ts';
import { configWith } from '../../src/config/load.ts';
import { configPath, parseSettings } from '../../src/config/settings-file.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { decide } from '../../src/policy/decide.ts';
import { situationOf } from '../../src/policy/jobs/find-context.ts';
import { withChanges } from '../../src/policy/memory-changes.ts';
import { applyOrder } from '../../src/policy/orders/apply-order.ts';
import { optionsOf } from '../../src/policy/questions/options.ts';
import { reduce } from '../../src/policy/reduce.ts';
import { decodeState, emptyState, encodeState } from '../../src/policy/state/state.ts';
import { PLAYERS } from './players.js';

export const PRIMARY = { harness: 'claude', model: 'sonnet' };
export const BACKUP = { harness: 'codex', model: 'gpt' };

const USUAL_SETTINGS = {
  gates: ['project'],
  landGates: ['slow'],
  models: { main: { primary: PRIMARY, backup: BACKUP } },
};

// Reading the roles is most of what a new world would cost.
const configs = new Map();

/** The user has no settings, and the project only the shipped roles. */
function configFromText(text) {
  const memoryDir = '/nowhere/.pitwall';
  const user = parseSettings('', userConfigPath());
  return configWith(parseSettings(text, configPath(memoryDir)), memoryDir, undefined, user);
}

export function configOf(settings) {
  const text = JSON.stringify({ ...USUAL_SETTINGS, ...settings });
  if (!configs.has(text)) configs.set(text, configFromText(text));
  return configs.get(text);
}

export const cardText = (id, title, more = '') =>
  `## ${id} — ${title}\n${more}**Target files:** src/${id}\n**Do:**\n- [ ] a\n### Objective gates\n- [ ] \`own\`\n### Judgment gates\n- [ ] b\n`;

export class World {
  now = 1_000_000;
  state = emptyState();
  hashes = 0;
  edits = 0;
  history = [];
  launches = [];
  records = [];
  /** The types of the effects that have been played. */
  played = new Set();
  /** Real passes. `code` counts the changes that void a verdict, and `text` the edits of the card. */
  passes = [];
  code = 0;
  green = new Set();
  /** By tree, the first tree that had its code. More tests, a clean rebase and reformatting leave the code as it was. */
  origins = new Map();
  /** Every candidate that a builder has made, and those that were shelved, by their kept commit. */
  built = [];
  kept = new Map();
  /** What judges have said of code, and what has landed, in order. */
  said = [];
  /** By tree or commit, the changes that it holds. */
  contents = new Map();
  tip = this.newHash();
  /** The gates that have been green in a clean lane, by the changes that they ran on. */
  proved = new Set();
  /** What each landing put on the branch, and which of its gates had not been green on just that. */
  landings = [];

  constructor(settings = {}, otherCards = '') {
    this.settings = settings;
    this.otherCards = otherCards;
    this.config = configOf(settings);
    this.editCard();
  }

  get files() {
    return {
      plan: this.plan,
      decisions: [],
      state: this.state,
      config: this.config,
      lostGates: [],
      sandbox: { isOn: true },
    };
  }

  get job() {
    return this.state.jobs[0];
  }

  get attempt() {
    return this.job?.attempts[0];
  }

  get card() {
    return this.plan.cards[0];
  }

  get actions() {
    return decide(this.files, this.now);
  }

  get next() {
    const { actions } = this;
    return actions.find(({ type }) => type !== 'wait') ?? actions[0];
  }

  /** The clean proof, if one is due beside a judge. */
  get proof() {
    return this.actions.find(({ mode }) => mode === 'beside');
  }

  contextOf(target = { step: 'S1' }) {
    return situationOf(this.files, target, this.now);
  }

  editCard() {
    this.savePlan(`${cardText('S1', `Edit ${++this.edits}`)}\n${this.otherCards}`);
  }

  savePlan(text) {
    this.text = text;
    this.plan = parsePlan(text, 'STEPS.md');
  }

  write(changes) {
    if (changes.settings) this.config = configOf(Object.assign(this.settings, changes.settings));
    this.savePlan(withChanges(this.text, changes));
  }

  /** In the form that the file holds, and back. */
  emit(event, target = { step: 'S1' }) {
    this.history.push(event);
    this.state = decodeState(encodeState(reduce(this.files, target, event, this.now)));
  }

  order(order) {
    try {
      const outcome = applyOrder(this.files, { words: '', ...order }, this.now);
      if (outcome.record) this.records.push(outcome.record);
      if (order.option === 'overrule') {
        const { step, attempt } = this.contextOf(outcome.record);
        this.said.push({ step, overruled: this.codeOf(attempt.candidate.tree) });
      }
      this.write(outcome);
      this.state = outcome.state;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }

  answer(pick, { mayLeave = false, words } = {}) {
    const question = this.state.questions[pick % this.state.questions.length];
    if (!question) return;
    const barred = mayLeave ? [] : ['skip', 'park', 'overrule'];
    const options = optionsOf(this.files, question).filter((option) => !barred.includes(option));
    const option = options[pick % options.length];
    const { wider } = this.contextOf(question).attempt ?? {};
    if (option === 'widen' && wider) this.changeCode(wider.role);
    this.order({ type: 'answer', id: question.id, option, ...(words && { words }) });
  }

  /** Carries out the policy's next action, with this turn's luck. */
  turn(luck = {}, action = (luck.proves && this.proof) || this.next) {
    if (action.type === 'wait')
      this.now = Math.max(this.now, action.until ?? this.actions.find(({ until }) => until)?.until ?? 0);
    else this.emit(action.type === 'apply' ? action.event : this.perform(action, luck), action);
    return action;
  }

  perform(action, luck = {}) {
    this.played.add(action.type);
    return PLAYERS[action.type](this, this.contextOf(action), action, luck);
  }

  /** Until a commit, or a wait that only the user or a long time can end. */
  play(luckOf = () => ({})) {
    for (let turns = 0; turns < 500; turns++) {
      const action = this.next;
      if (action.type === 'commit' || (action.type === 'wait' && this.state.questions.length > 0)) return action;
      this.turn(luckOf(action));
    }
    throw new Error(`The policy never came to rest. ${this.next.reason}`);
  }

  /** What a role wrote before its verdict is covered by that verdict. */
  changeCode(author) {
    for (const pass of this.passes) if (pass.role === author && pass.code === this.code) pass.code += 1;
    this.code += 1;
  }

  codeOf(tree) {
    return this.origins.get(tree) ?? tree;
  }

  changesIn(hash) {
    return this.contents.get(hash) ?? [];
  }

  /** A new tree or commit. */
  holding(changes) {
    const hash = this.newHash();
    this.contents.set(hash, [...new Set(changes)].sort());
    return hash;
  }

  isSameCode(a, b) {
    return String(this.changesIn(a)) === String(this.changesIn(b));
  }

  /** The changes from `base` to `tree`, on top of another commit's. */
  replayed({ base, tree }, onto) {
    const own = this.changesIn(tree).filter((change) => !this.changesIn(base).includes(change));
    return [...this.changesIn(onto), ...own];
  }

  /** The user commits. */
  moveBranch() {
    this.tip = this.holding([...this.changesIn(this.tip), `human/${this.hashes}`]);
  }

  /** A new tree that a judge need not see again. */
  sameCodeAs(tree, changes = [...this.changesIn(tree), `harmless/${this.hashes}`]) {
    const hash = this.holding(changes);
    this.origins.set(hash, this.codeOf(tree));
    return hash;
  }

  newHash() {
    return createHash('sha1')
      .update(String(this.hashes++))
      .digest('hex');
  }
}
