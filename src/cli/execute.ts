import { CommanderError } from 'commander';
import { describeError } from '../base/error-log.ts';
import { EXIT, type ExitCode, UsageError } from '../base/errors.ts';
import { requireHuman } from '../commands/guard.ts';
import type { CliContext, Io, Parsed } from './command.ts';
import { parserFor } from './parser.ts';
import { COMMANDS, commandTable } from './table.ts';

/** Runs one command line. Every error becomes a message and an exit code. */
export async function execute(argv: string[], io: Io): Promise<ExitCode> {
  try {
    const context = { io, execute, table: commandTable() };
    if (argv.length === 0) return await (await import('./dashboard.ts')).showDashboardOrStatus(context);
    let code: ExitCode = EXIT.done;
    await parserFor(context.table, io, async (name, parsed) => {
      code = await invoke(name, parsed, context);
    }).parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    io.err(describeError(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

async function invoke(name: string, parsed: Parsed, context: CliContext): Promise<ExitCode> {
  const entry = COMMANDS.find((each) => each.name === name);
  if (!entry) throw new UsageError(`There is no command ${name}.`);
  const { changes, standalone, run } = (await entry.load()).command;
  if (typeof changes === 'function' ? changes(parsed) : changes) requireHuman(name);
  if (standalone && !context.io.standalone) throw new UsageError(`Run \`pitwall ${name}\` in a terminal of its own.`);
  return (await run({ ...parsed, ...context })) ?? EXIT.done;
}
