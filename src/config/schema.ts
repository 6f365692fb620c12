// One settings file. Nothing has a default here, so that the project's file overrides only what it sets.

import * as z from 'zod';
import { conventionsSchema } from './conventions.ts';
import { gatesSchema } from './gates.ts';
import { servicesSchema } from './services.ts';
import {
  dollars,
  duration,
  either,
  flag,
  listOf,
  named,
  oneOf,
  scalar,
  section,
  share,
  text,
  tokens,
  wholeNumber,
} from './values.ts';

export const CONFIG_VERSION = 1;

/** A cloned project must not be able to start a program of its choice or send a key elsewhere. */
export const USER_ONLY = ['harnesses', 'providers', 'notify'] as const;

const MAX_LANES = 64;
const MAX_ATTEMPTS = 1000;
const MAX_TEAM = 7;

const command = text('a shell command');
const globs = listOf(text('a path or a glob'));
const names = listOf(text('a name'));

const slot = section({
  harness: text("a harness's name"),
  model: text("a model's name").optional(),
  effort: text('a level of effort, such as high').optional(),
});

const alias = scalar('a slot such as { harness: claude, model: opus }, or "@role"', (typed) =>
  /^@\S+$/.test(typed) ? typed : undefined,
);

const slotOrAlias = either((input) => (typeof input === 'string' ? alias : slot));

const team = listOf(slotOrAlias).refine(
  ({ length }) => length >= 2 && length <= MAX_TEAM,
  `must be a list of 2 to ${MAX_TEAM} slots, such as [{ harness: claude }, { harness: codex }].`,
);

const budget = section({ cost: dollars.optional(), tokens: tokens.optional(), time: duration.optional() });

const argv = z.array(z.string('must be text. Put "{model}" and "{prompt}" in quotes.'), {
  error: 'must be a list of the program and its arguments, such as [mytool, --model, "{model}"].',
});
const program = argv.refine(([name]) => Boolean(name), 'must start with the name of a program.');

const ownHarness = section({ command: program.optional(), acp: program.optional() })
  .refine(({ command, acp }) => !command !== !acp, 'must have either command or acp.')
  .transform(({ command, acp = [] }) => (command ? { command } : { acp }));

const provider = section({
  baseUrl: scalar('an address that starts with http:// or https://', (typed) =>
    /^https?:\/\//i.test(typed) && URL.canParse(typed) ? typed : undefined,
  ).optional(),
  // The message leaves the value out, since the likely mistake is to paste the key itself.
  apiKeyEnv: z
    .custom<string>((name) => typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name), {
      error: 'must be the name of an environment variable, such as LOCAL_KEY, and not the key itself.',
    })
    .optional(),
  api: oneOf('anthropic', 'openai', 'google', 'openai-compatible').optional(),
  contextWindow: tokens.optional(),
  prices: named(section({ input: dollars, output: dollars, cached: dollars.optional() })).optional(),
});

const settings = z.object({
  version: scalar(`${CONFIG_VERSION}`, (typed) => (Number(typed) === CONFIG_VERSION ? CONFIG_VERSION : undefined)),
  setup: listOf(command).transform((commands) => commands.join(' && ')),
  gates: gatesSchema,
  landGates: gatesSchema,
  tests: globs,
  protected: globs,
  conventions: conventionsSchema,
  services: servicesSchema,
  graph: flag,
  profile: text("a profile's name").transform((name) => name.toLowerCase()),
  lanes: wholeNumber(MAX_LANES),
  concurrency: named(wholeNumber(MAX_LANES)),
  heartbeat: duration.refine((ms) => !(ms < 1000), 'must be at least 1s.'),
  debate: listOf(text('a topic')),
  learning: flag,
  seed: text('any word or number'),
  branch: scalar('a name that git accepts for a branch', (typed) =>
    isBranchName(typed) ? typed : undefined,
  ).nullable(),
  commitMemory: flag,
  limits: section({
    attempts: wholeNumber(MAX_ATTEMPTS).optional(),
    sameFailure: wholeNumber(MAX_ATTEMPTS).optional(),
    sideTasks: wholeNumber(MAX_ATTEMPTS, 0).optional(),
    worker: duration.optional(),
    idle: duration.optional(),
    gate: duration.optional(),
    service: duration.optional(),
    graph: duration.optional(),
  }),
  budgets: section({ worker: budget.optional(), step: budget.optional(), run: budget.optional() }),
  conversation: section({ warn: share.optional(), fold: share.optional() }),
  allow: section({ harnesses: names.optional(), providers: names.optional() }),
  models: named(section({ primary: slotOrAlias.optional(), backup: slotOrAlias.optional(), team: team.optional() })),
  harnesses: named(ownHarness),
  providers: named(provider),
  notify: command,
});

// `setup: null` and `branch: null` take back what the user's file sets.
export const settingsSchema = section(settings.partial().shape, ['setup', 'branch']);

export type Settings = z.infer<typeof settingsSchema>;

/** The rules of `git check-ref-format --branch`. */
function isBranchName(name: string): boolean {
  return name !== '' && !/[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/]|[/.]$|(^|\/)\.|\.lock(\/|$)|^(@|HEAD)$/u.test(name);
}
