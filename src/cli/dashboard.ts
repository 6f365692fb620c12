import { realpathSync } from 'node:fs';
import { EXIT, type ExitCode } from '../base/errors.ts';
import { plainText } from '../base/text.ts';
import { folderWithMemory, openProject } from '../engine/project.ts';
import type { Command, Invocation } from './command.ts';

export const run: Command = (invocation) => {
  const hasScreen =
    process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb' && invocation.io.standalone;
  return hasScreen ? showDashboard(invocation) : invocation.execute(['status'], invocation.io);
};

export async function showDashboard(
  { io: { cwd }, execute, table }: Pick<Invocation, 'io' | 'execute' | 'table'>,
  { banner, wish }: { banner?: string; wish?: string } = {},
): Promise<ExitCode> {
  // Git is asked while the dashboard's code loads.
  const [known, { openDashboard }] = await Promise.all([
    folderWithMemory(realpathSync(cwd)) ? openProject(cwd) : undefined,
    import('../../components/open-dashboard.ts'),
  ]);
  const commands = table
    .filter(({ standalone }) => !standalone)
    .map(({ name, usage = '', summary, flags = {} }) => ({
      name,
      usage: [name, usage, ...Object.keys(flags).map((flag) => `[${flag}]`)].filter(Boolean).join(' '),
      summary,
    }));
  const captured = async (argv: string[]) => {
    const [out, err]: [string[], string[]] = [[], []];
    const code = await execute(argv, {
      cwd,
      out: (text) => out.push(text),
      err: (text) => err.push(text),
      standalone: false,
    });
    return { code, out: plainText(out.join('\n')), err: plainText(err.join('\n')) };
  };
  await openDashboard(async (confirm) => {
    if (!known && !(await (await import('../init/initialise.ts')).initialise(cwd, confirm))) return undefined;
    return { project: known ?? (await openProject(cwd)), execute: captured, commands, banner, wish: known ? wish : '' };
  });
  return EXIT.done;
}
