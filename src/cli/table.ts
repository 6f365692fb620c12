// Every command, once. The command line, the dashboard's prompt and its keys all go through this table.
import type { Command, Row } from './command.ts';

const planOrder = (name: 'skip' | 'park' | 'reopen' | 'reject' | 'rewind') => async () =>
  (await import('./commands/plan-orders.ts'))[name];
const runOrder = (name: 'backup' | 'stop' | 'note') => async () => (await import('./commands/run-orders.ts'))[name];
const runOf = (module: Promise<{ run: Command }>) => module.then(({ run }) => run);

export const COMMANDS: Row[] = [
  {
    name: 'init',
    summary: 'Write .pitwall/, proposing setup, gates and models',
    flags: { '--yes': 'take the proposal without asking' },
    changes: true,
    standalone: true,
    load: () => runOf(import('./commands/init.ts')),
  },
  {
    name: 'demo',
    summary: 'Watch a sample project run against a scripted model',
    flags: { '--headless': 'print plain lines and finish quickly' },
    standalone: true,
    load: () => runOf(import('./commands/demo.ts')),
  },
  {
    name: 'import',
    usage: '<path>',
    summary: "Add cards from another tool's plan or a checklist",
    flags: {
      '--tag <tag>': "which of Task Master's tags to read",
      '--by <section>': 'make a card of each section of a checklist, not of each box',
      '--format <name>': 'spec-kit, kiro, ralph, task-master, checklist or workflow',
      '--dry-run': 'show what would be added, and write nothing',
    },
    changes: ({ flags }) => !flags.dryRun,
    load: () => runOf(import('./commands/import.ts')),
  },
  {
    name: 'run',
    summary: 'Start or resume the plan',
    flags: {
      '--until <id>': 'open no further step once this one has landed',
      '--wait': 'stay for the answer when a question stops the work',
      '--detach': 'return at once and leave the work running',
      '--json': 'print a JSON object a line; the last is the status',
    },
    changes: true,
    load: () => runOf(import('./commands/run.ts')),
  },
  {
    name: 'pause',
    summary: 'Stop after the running workers',
    flags: { '--now': 'stop them at once, with their work kept' },
    changes: true,
    load: () => runOf(import('./commands/pause.ts')),
  },
  {
    name: 'status',
    summary: 'Show where things stand',
    flags: { '--json': 'print JSON' },
    load: () => runOf(import('./commands/status.ts')),
  },
  {
    name: 'why',
    usage: '[id]',
    summary: 'Say why the plan, or one step, stands where it does',
    load: () => runOf(import('./commands/why.ts')),
  },
  {
    name: 'log',
    usage: '[step-or-run] [role]',
    summary: "Print a run's transcript; by default the latest",
    flags: { '--list': 'list the runs instead', '--assignment': 'print what the worker was told instead' },
    load: () => runOf(import('./commands/log.ts')),
  },
  {
    name: 'check',
    summary: 'Show how the files were read',
    flags: { '--json': 'print JSON' },
    load: () => runOf(import('./commands/check.ts')),
  },
  {
    name: 'answer',
    usage: '<id> <option> [note...]',
    summary: 'Answer a question',
    changes: true,
    load: () => runOf(import('./commands/answer.ts')),
  },
  {
    name: 'model',
    usage: '[role] [harness] [model]',
    summary: "List the roles' models, or set one",
    flags: {
      '--effort <effort>': 'how hard the model thinks',
      '--backup': 'set the backup instead of the primary',
      '--clear': "remove the role's own slot",
      '--list <harness>': 'list the models that a harness offers',
    },
    changes: ({ args, flags }) => Boolean(args[1] || flags.clear),
    load: () => runOf(import('./commands/model.ts')),
  },
  {
    name: 'backup',
    usage: '<role> <on|off|always|never> [why...]',
    summary: 'Switch a role to its backup and back, or give and revoke a standing yes to it',
    changes: true,
    load: runOrder('backup'),
  },
  {
    name: 'stop',
    usage: '<id>',
    summary: "Stop a step's worker and keep its work",
    changes: true,
    load: runOrder('stop'),
  },
  {
    name: 'note',
    usage: '<id> <text...>',
    summary: "Send a note to a step's workers",
    changes: true,
    load: runOrder('note'),
  },
  {
    name: 'skip',
    usage: '<id> [why...]',
    summary: 'Leave a step out; what depends on it goes on',
    changes: true,
    load: planOrder('skip'),
  },
  {
    name: 'park',
    usage: '<id> [why...]',
    summary: 'Put a step off; what depends on it waits',
    changes: true,
    load: planOrder('park'),
  },
  {
    name: 'reopen',
    usage: '<id> [why...]',
    summary: 'Open a finished, skipped or parked step again',
    changes: true,
    load: planOrder('reopen'),
  },
  {
    name: 'reject',
    usage: '<id> <why...>',
    summary: 'Reopen a landed step with your reason as a finding',
    changes: true,
    load: planOrder('reject'),
  },
  {
    name: 'rewind',
    usage: '<id> [why...]',
    summary: "Take back a step's code by a new commit, and reopen it",
    changes: true,
    load: planOrder('rewind'),
  },
  {
    name: 'kept',
    usage: '[id]',
    summary: 'List the work that is kept but has not landed',
    load: async () => (await import('./commands/kept.ts')).kept,
  },
  {
    name: 'restore',
    usage: '<name>',
    summary: 'Make kept work the starting point of its step',
    flags: { '--branch <branch>': 'put it on a new git branch instead' },
    changes: true,
    load: async () => (await import('./commands/kept.ts')).restore,
  },
  {
    name: 'metrics',
    summary: 'Add up time, tokens, cost and retries',
    flags: { '--by <grouping>': 'show only role, model, profile or step', '--json': 'print JSON' },
    load: () => runOf(import('./commands/metrics.ts')),
  },
  {
    name: 'doctor',
    summary: 'Check the harnesses, git and the files',
    flags: { '--live': 'also make one tiny request to each model' },
    load: () => runOf(import('./commands/doctor.ts')),
  },
];
