// One settings file. The build gathers the defaults that stand here, and load.ts fills them in once both files are
// read, so that the project's overrides only what it sets.

import { posix } from 'node:path';
import * as z from 'zod';
import { isRecord } from '../../base/data.ts';
import { clusterOfProject, clusterSetting } from '../cluster.ts';
import { DEFAULT_PROFILE } from '../defaults.ts';
import { paths, sandboxSchema, variableNames } from '../sandbox.ts';
import { servicesSchema } from '../services.ts';
import { conventionsSchema } from './conventions.ts';
import {
  dollars,
  duration,
  either,
  globs,
  lowerCased,
  mapping,
  matching,
  named,
  oneOf,
  oneOrMany,
  scalar,
  setting,
  share,
  shellCommand,
  TEXT,
  text,
  textMatching,
  tokens,
  wholeNumber,
  writtenAs,
  yesOrNo,
} from './values.ts';

export const CONFIG_VERSION = 1;

/** A cloned project must not be able to start a program of its choice, send a key elsewhere, or speak for the user. */
export const USER_ONLY = ['harnesses', 'providers', 'forges', 'notify', 'cluster', 'projects', 'keys'] as const;

export const MAX_LANES = 64;
const MAX_ATTEMPTS = 1000;
const MAX_TEAM = 7;
const MAX_MUTANTS = 200;

const names = oneOrMany(text('a name'));

const slot = mapping({
  harness: text("a harness's name"),
  model: text("a model's name").optional(),
  effort: text('a level of effort, such as high').optional(),
});

const ALIAS = /^@\S+$/;
const alias = textMatching('a slot such as { harness: claude, model: opus }, or "@role"', ALIAS, matching(ALIAS));

const slotOrAlias = either((input) => typeof input === 'string', alias, slot);

const team = oneOrMany(slotOrAlias).refine(
  ({ length }) => length >= 2 && length <= MAX_TEAM,
  `must be a list of 2 to ${MAX_TEAM} slots, such as [{ harness: claude }, { harness: codex }].`,
);

const budget = mapping({ cost: dollars.optional(), tokens: tokens.optional(), time: duration.optional() });

const argv = z.array(z.string('must be text. Put "{model}" and "{prompt}" in quotes.'), {
  error: 'must be a list of the program and its arguments, such as [mytool, --model, "{model}"].',
});
const program = writtenAs(
  argv.refine(([name]) => Boolean(name), 'must start with the name of a program.'),
  () => ({ type: 'array', items: TEXT, minItems: 1 }),
);

const ownHarness = mapping({
  command: setting(program, 'A program and its arguments. It gets the assignment on stdin, or as the file `{prompt}`.'),
  acp: setting(program, 'Instead of `command`: a program that speaks the Agent Client Protocol.'),
  reports: setting(
    oneOrMany(oneOf('tokens', 'cost')),
    'The figures that a `command` writes to `$PITWALL_REPORT`: `tokens`, `cost` or both. A budget in either needs it.',
  ),
  env: setting(variableNames, "The secret variables that it gets, besides those of its model's provider."),
  write: setting(paths, 'What it must write in the sandbox to keep its login.'),
})
  .refine(({ command, acp }) => !command !== !acp, 'must have either command or acp.')
  .refine(({ acp, reports }) => !(acp && reports), 'can have reports only with command.')
  .transform(({ command, acp = [], ...needs }) => ({ ...needs, ...(command ? { command } : { acp }) }));

const address = scalar(
  'an address that starts with http:// or https://',
  (typed) => (/^https?:\/\//i.test(typed) && URL.canParse(typed) ? typed : undefined),
  matching(/^https?:\/\//),
);

// The message leaves the value out, since the likely mistake is to paste the key itself.
const VARIABLE = /^[A-Za-z_]\w*$/;
/** A key can be a valid name too, and a name is shown in messages. */
const isRandom = (name: string): boolean =>
  name.split('_').some((part) => part.length >= 20 && /\d/.test(part) && /[a-z]/.test(part));
const keyVariable = writtenAs(
  z.custom<string>((name) => typeof name === 'string' && VARIABLE.test(name) && !isRandom(name), {
    error: 'must be the name of an environment variable, such as LOCAL_KEY, and not the key itself.',
  }),
  () => matching(VARIABLE),
);

const provider = mapping({
  baseUrl: setting(address, 'Where `builtin` finds the models `NAME/…`.'),
  apiKeyEnv: setting(keyVariable, 'The environment variable that holds the key.'),
  api: setting(
    oneOf('anthropic', 'openai', 'google', 'openai-compatible'),
    '`anthropic`, `openai`, `google`, or `openai-compatible`, which is the default for a new name.',
  ),
  contextWindow: setting(tokens, "Its models' window, in tokens."),
  prices: setting(
    named(mapping({ input: dollars, output: dollars, cached: dollars.optional() })),
    'By model: `input`, `output` and, if it differs, `cached`, in US dollars per million tokens.',
  ),
});

const forge = mapping({
  kind: setting(oneOf('github', 'gitlab', 'gitea', 'forgejo'), '`github`, `gitlab`, `gitea` or `forgejo`.'),
  tokenEnv: setting(keyVariable, 'For Gitea and Forgejo: the environment variable that holds your token.'),
  url: setting(address, "Its front page, if the remote's address does not lead there."),
})
  .refine(({ kind }) => kind !== undefined, 'must have a kind: github, gitlab, gitea or forgejo.')
  .transform(({ kind = 'gitea', ...rest }) => ({ kind, ...rest }));

const limits = mapping({
  attempts: setting(wholeNumber(MAX_ATTEMPTS), 'Failed attempts at a step before it stops with a question.', 6),
  sameFailure: setting(wholeNumber(MAX_ATTEMPTS), 'Identical failures before it stops with a question.', 3),
  sideTasks: setting(
    wholeNumber(MAX_ATTEMPTS, 0),
    '[Side tasks](teams.md#side-tasks) for one step; `0` allows none.',
    2,
  ),
  worker: setting(duration, 'The longest that a worker runs.', '4h'),
  idle: setting(duration, 'The longest that a worker stays silent.', '20m'),
  gate: setting(duration, 'The longest that a gate runs.', '30m'),
  service: setting(duration, 'The longest that a service takes to get ready.', '2m'),
  mutants: setting(wholeNumber(MAX_MUTANTS), 'The most [mutants](proof.md#mutants) of one candidate.', 12),
  mutantTime: setting(duration, 'The longest that they take together.', '3m'),
  graph: setting(duration, 'The longest that a worker waits for the code graph.', '1m'),
});

const budgets = mapping({
  worker: setting(budget, '`cost` in US dollars, `tokens` and `time`, for one worker.'),
  step: setting(budget, '`cost`, `tokens` and `time` for one card.'),
  run: setting(budget, '`cost`, `tokens` and `time` since the last `pitwall run`.'),
});

const conversation = mapping({
  warn: setting(
    share,
    "The share of Main's window at which [its conversation](roles.md#talking-to-main) warns.",
    '23%',
  ),
  fold: setting(share, "The share of Main's window at which its conversation is folded.", '28%'),
});

const slots = mapping({
  primary: setting(slotOrAlias, "The role's slot. By default, Main's."),
  backup: setting(slotOrAlias, "The slot that [takes over on your yes](models.md#backups). By default, Main's."),
  team: setting(team, 'The slots of its [council](teams.md#councils).'),
});

const ownForProject = mapping({
  models: setting(named(slots), "By role: your own slots, which go before the project's."),
  cluster: clusterOfProject,
});

const allow = mapping({
  harnesses: setting(names, 'The only harnesses that a slot may use.'),
  providers: setting(names, 'The only providers that a slot may use.'),
});

const plainGate = shellCommand.transform((command) => ({ command, exclusive: false }));
const markedGate = mapping({ command: shellCommand, exclusive: yesOrNo.default(false) });

// Any other set of keys is a command that holds ": " and has lost its quotes.
const isMarked = (input: unknown) => isRecord(input) && ('command' in input || 'exclusive' in input);

const gatesSchema = oneOrMany(either(isMarked, markedGate, plainGate));

const formatVersion = scalar(
  `${CONFIG_VERSION}`,
  (typed) => (Number(typed) === CONFIG_VERSION ? CONFIG_VERSION : undefined),
  { const: CONFIG_VERSION },
);

const branch = scalar('a name that git accepts for a branch', (typed) => (isBranchName(typed) ? typed : undefined));

const folder = scalar('a folder inside the project, such as target', (typed) => {
  const path = posix.normalize(typed.replaceAll('\\', '/')).replace(/\/$/, '');
  return /^(\/|~|\.\.?(\/|$)|[*/]*$)|\p{Cc}/u.test(path) ? undefined : path;
});

const interval = duration.refine((ms) => !(ms < 1000), 'must be at least 1s.');

const MUTANT_MODES = ['sandbox', 'always', 'off'] as const;
const whereMutantsRun = scalar(
  'sandbox, always or off',
  // A tool that rewrites YAML may turn `off` into `false`.
  (typed) => MUTANT_MODES.find((mode) => mode === typed.toLowerCase().replace(/^(false|no)$/, 'off')),
  { enum: [...MUTANT_MODES, false] },
);

const settings = {
  version: setting(formatVersion, 'The version of this format.', CONFIG_VERSION),
  setup: setting(
    oneOrMany(shellCommand).transform((commands) => commands.join(' && ')),
    'A shell command, or a list of them, that prepares a lane. It runs anew for each [clean proof](proof.md).',
  ),
  caches: setting(oneOrMany(folder), 'Folders that [may stay](proof.md#caches) from one clean proof to the next.'),
  gates: setting(gatesSchema, "Shell commands run on every candidate, after the card's own. Each must exit 0."),
  landGates: setting(gatesSchema, 'Slow suites, run once on the candidate that is about to land.'),
  mutants: setting(
    whereMutantsRun,
    'Where [mutants](proof.md#mutants) run: only in the `sandbox`, `always`, or `off`.',
    'sandbox',
  ),
  tests: setting(globs, 'Globs for what a Tester may write, in place of the usual names of tests.'),
  protected: setting(globs, 'Globs for what no worker may change.'),
  conventions: setting(
    conventionsSchema,
    '[Rules](setup.md#conventions) for every worker, with files and commands that Pitwall checks.',
  ),
  services: setting(
    servicesSchema,
    '[Servers and databases](setup.md#services) that run around the gates and the Tester.',
  ),
  graph: setting(yesOrNo, 'Whether to keep a [code graph](setup.md#the-code-graph) where Graphify is installed.', true),
  profile: setting(lowerCased("a profile's name"), 'The profile of a card that names none.', DEFAULT_PROFILE),
  lanes: setting(wholeNumber(MAX_LANES), `How many steps may be worked on [at once](lanes.md), up to ${MAX_LANES}.`, 1),
  concurrency: setting(
    named(wholeNumber(MAX_LANES)),
    'By harness, the [most runs at once](lanes.md#what-lanes-must-share).',
  ),
  heartbeat: setting(
    interval,
    'The time between the heartbeats of [`run --watch`](commands.md#watching), from `1s`.',
    '30m',
  ),
  issueLabel: setting(
    text('the name of a label'),
    '`run --watch` [takes up the issues](forges.md) that have this label.',
  ),
  poll: setting(interval, 'The least time between two looks at the forge, from `1s`.', '1m'),
  debate: setting(oneOrMany(text('a topic')), 'The topics on which [councils](teams.md#councils) meet.'),
  learning: setting(yesOrNo, 'Whether `auto` [tries and ranks optional roles](teams.md#learning).', true),
  seed: setting(text('any word or number'), 'Any word, to vary the draws of learning.'),
  branch: setting(branch.nullable(), 'Land on this branch, made if need be, and not on the one that is checked out.'),
  commitMemory: setting(yesOrNo, '`false` keeps `.pitwall/` out of every commit.', true),
  conversation: setting(conversation, 'When the conversation with Main grows long.'),
  limits: setting(limits, 'How often a step is tried, and how long each thing may take.'),
  budgets: setting(budgets, 'What may be spent before the work stops with a question.'),
  models: setting(named(slots), 'By role: the harness, model and effort that play it.'),
  allow: setting(allow, 'Where your code may be sent.'),
  sandbox: setting(sandboxSchema, '`off`, or what the [sandbox](sandbox.md) lets through. A project can only ask.'),
  harnesses: setting(named(ownHarness), 'Agent programs of your own, by name.'),
  providers: setting(named(provider), 'Model servers for `builtin`, by name.'),
  forges: setting(named(forge), "By a remote's host: [forges](forges.md) other than github.com and gitlab.com."),
  cluster: clusterSetting,
  projects: setting(named(ownForProject), "By a project's path: what you choose for it alone."),
  keys: setting(
    named(oneOrMany(text('a key, such as x or ctrl+x'))),
    "By [action](keys.md): the dashboard's key for it, a list of keys, or `none`.",
  ),
  notify: setting(
    shellCommand,
    'A shell command that gets each question, each heartbeat and the end of the plan as JSON on stdin.',
  ),
};

// `setup: null` and `branch: null` take back what the user's file sets.
export const settingsSchema = mapping(settings, ['setup', 'branch']);

export type Settings = z.infer<typeof settingsSchema>;

/** The rules of `git check-ref-format --branch`. */
function isBranchName(name: string): boolean {
  return name !== '' && !/[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/]|[/.]$|(^|\/)\.|\.lock(\/|$)|^(@|HEAD)$/u.test(name);
}
