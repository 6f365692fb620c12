import { CommanderError } from 'commander';
import { describeError } from '../base/error-log.ts';
import { EXIT, type ExitCode, UsageError } from '../base/errors.ts';
import type { Io } from './command.ts';
import { parserFor } from './parser.ts';
import { commandTable, loadCommand } from './table.ts';

/** Runs one command line. Every error becomes a message and an exit code. */
export async function execute(argv: string[], io: Io): Promise<ExitCode> {
  try {
    const context = { io, execute, table: commandTable() };
    if (argv.length === 0) return await (await import('./dashboard.ts')).showDashboardOrStatus(context);
    let code: ExitCode = EXIT.done;
    await parserFor(context.table, io, async (row, parsed) => {
      if (row.standalone && !io.standalone)
        throw new UsageError(`Run \`pitwall ${row.name}\` in a terminal of its own.`);
      const { run } = await loadCommand(row);
      code = (await run({ ...parsed, ...context })) ?? EXIT.done;
    }).parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    io.err(describeError(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
