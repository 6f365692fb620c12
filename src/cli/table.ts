// Every command, once, under its heading in the help. Only the one that runs is loaded.
import { readFileSync } from 'node:fs';
import { packagePath } from '../base/package.ts';
import type { CliCommand, CommandRow } from './command.ts';

const GROUPS: Record<string, Record<string, () => Promise<{ command: CliCommand }>>> = {
  'Setting up': {
    init: () => import('./commands/setup/init.ts'),
    trust: () => import('./commands/setup/trust.ts'),
    demo: () => import('./commands/setup/demo.ts'),
    doctor: () => import('./commands/setup/doctor.ts'),
    model: () => import('./commands/setup/model.ts'),
    roles: () => import('./commands/setup/roles.ts'),
    update: () => import('./commands/setup/update.ts'),
    completion: () => import('./commands/setup/completion.ts'),
  },
  Planning: {
    plan: () => import('./commands/planning/plan.ts'),
    proposal: () => import('./commands/planning/proposal.ts'),
    add: () => import('./commands/planning/add.ts'),
    import: () => import('./commands/planning/import.ts'),
    check: () => import('./commands/planning/check.ts'),
    ask: () => import('./commands/planning/ask.ts'),
    decide: () => import('./commands/planning/decide.ts'),
    debate: () => import('./commands/planning/debate.ts'),
  },
  Running: {
    run: () => import('./commands/running/run.ts'),
    pause: () => import('./commands/running/pause.ts'),
    answer: () => import('./commands/running/answer.ts'),
    note: () => import('./commands/running/note.ts'),
    stop: () => import('./commands/running/stop.ts'),
    backup: () => import('./commands/running/backup.ts'),
    release: () => import('./commands/running/release.ts'),
  },
  Looking: {
    status: () => import('./commands/looking/status.ts'),
    why: () => import('./commands/looking/why.ts'),
    log: () => import('./commands/looking/log.ts'),
    trace: () => import('./commands/looking/trace.ts'),
    metrics: () => import('./commands/looking/metrics.ts'),
    report: () => import('./commands/looking/report.ts'),
  },
  'Changing course': {
    skip: () => import('./commands/undo/skip.ts'),
    park: () => import('./commands/undo/park.ts'),
    reopen: () => import('./commands/undo/reopen.ts'),
    reject: () => import('./commands/undo/reject.ts'),
    rewind: () => import('./commands/undo/rewind.ts'),
    kept: () => import('./commands/undo/kept.ts'),
    restore: () => import('./commands/undo/restore.ts'),
  },
};

export const COMMANDS = Object.entries(GROUPS).flatMap(([group, commands]) =>
  Object.entries(commands).map(([name, load]) => ({ name, group, load })),
);

/** The build keeps every command's declaration, so that none has to load another's code. */
export const commandTable = (): CommandRow[] => JSON.parse(readFileSync(packagePath('dist', 'commands.json'), 'utf8'));

export const readCommands = (): Promise<CommandRow[]> =>
  Promise.all(COMMANDS.map(async ({ name, group, load }) => ({ name, group, ...(await load()).command })));
