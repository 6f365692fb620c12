import { CommanderError } from 'commander';
import { EXIT, type ExitCode, messageOf, UsageError } from '../base/errors.ts';
import type { Invocation, Io } from './command.ts';
import { parserFor } from './parser.ts';
import { commandTable, loadCommand } from './table.ts';

/** Runs one command line. Every error becomes a message and an exit code. */
export async function execute(argv: string[], io: Io): Promise<ExitCode> {
  try {
    const table = commandTable();
    if (argv.length === 0) {
      const { run } = await import('./dashboard.ts');
      return await run({ args: [], flags: {}, io, execute, table });
    }
    let code: ExitCode = EXIT.done;
    await parserFor(table, io, async (name, args, flags) => {
      code = await invoke(name, { args, flags, io, execute, table });
    }).parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    io.err(messageOf(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

async function invoke(name: string, invocation: Invocation): Promise<ExitCode> {
  const { about, run } = await loadCommand(name);
  const { changes, standalone } = about;
  const changing = typeof changes === 'function' ? changes(invocation) : changes;
  if (changing && process.env.PITWALL_RUN) {
    throw new UsageError(
      `\`pitwall ${name}\` is the Human's to run, not a worker's. Say what you need in your result.`,
    );
  }
  if (standalone && !invocation.io.standalone)
    throw new UsageError(`Run \`pitwall ${name}\` in a terminal of its own.`);
  return run(invocation);
}
