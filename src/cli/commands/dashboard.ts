import { EXIT, type ExitCode } from '../../base/errors.ts';
import { plainText } from '../../base/text.ts';
import { openProject } from '../../engine/project.ts';
import type { Command, Invocation } from '../command.ts';

export const run: Command = (invocation) => {
  const hasScreen =
    process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb' && invocation.io.standalone;
  return hasScreen ? showDashboard(invocation) : invocation.execute(['status'], invocation.io);
};

export async function showDashboard(
  { io: { cwd }, execute, table }: Pick<Invocation, 'io' | 'execute' | 'table'>,
  { banner }: { banner?: string } = {},
): Promise<ExitCode> {
  const [project, { openDashboard }] = await Promise.all([
    openProject(cwd),
    import('../../../components/open-dashboard.tsx'),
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
  await openDashboard({ project, execute: captured, commands, banner });
  return EXIT.done;
}
