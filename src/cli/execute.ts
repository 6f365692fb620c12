import { CommanderError, Command as Parser } from 'commander';
import { EXIT, type ExitCode, messageOf, UsageError } from '../base/errors.ts';
import { version } from '../base/package.ts';
import type { Invocation, Io, Row } from './command.ts';
import { COMMANDS } from './table.ts';

/** Runs one command line. Every error becomes a message and an exit code. */
export async function execute(argv: string[], io: Io): Promise<ExitCode> {
  try {
    if (argv.length === 0)
      return await (await import('./commands/dashboard.ts')).run({ args: [], flags: {}, io, execute, table: COMMANDS });
    let code: ExitCode = EXIT.done;
    await parserFor(io, async (row, args, flags) => {
      code = await invoke(row, { args, flags, io, execute, table: COMMANDS });
    }).parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    io.err(messageOf(error));
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

async function invoke({ name, changes, standalone, load }: Row, invocation: Invocation): Promise<ExitCode> {
  const changing = typeof changes === 'function' ? changes(invocation) : changes;
  if (changing && process.env.PITWALL_RUN) {
    throw new UsageError(
      `\`pitwall ${name}\` is the Human's to run, not a worker's. Say what you need in your result.`,
    );
  }
  if (standalone && !invocation.io.standalone)
    throw new UsageError(`Run \`pitwall ${name}\` in a terminal of its own.`);
  return (await load())(invocation);
}

function parserFor(
  io: Io,
  act: (row: Row, args: Invocation['args'], flags: Invocation['flags']) => Promise<void>,
): Parser {
  const parser = new Parser('pitwall')
    .description(
      'Supervises coding agents, and lands only what it has proved.\nWith no command, it opens the dashboard.',
    )
    .version(version())
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({ writeOut: (text) => io.out(text.trimEnd()), writeErr: (text) => io.err(text.trimEnd()) })
    .exitOverride();
  for (const row of COMMANDS) {
    const command = parser.command(`${row.name} ${row.usage ?? ''}`.trim()).description(row.summary);
    for (const [flag, help] of Object.entries(row.flags ?? {})) command.option(flag, help);
    command.action(() => {
      const args = command.processedArgs.map((value: string | string[] | undefined) =>
        Array.isArray(value) ? value.join(' ') : value,
      );
      return act(row, args, command.opts());
    });
  }
  return parser;
}
