import { realpathSync } from 'node:fs';
import { EXIT, type ExitCode } from '../base/errors.ts';
import type { Confirm } from '../base/offer.ts';
import type { Project } from '../base/project.ts';
import { plainText } from '../base/text.ts';
import { folderWithMemory, openProject } from '../project/open.ts';
import { isTrusted } from '../project/trust.ts';
import { recordTrust } from '../trust/record.ts';
import type { CliContext, Io } from './command.ts';

export const hasScreen = (): boolean => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';

export async function showDashboard(
  { io: { cwd }, execute, table }: CliContext,
  { banner, wish }: { banner?: string; wish?: string } = {},
): Promise<ExitCode> {
  // Git is asked while the dashboard's code loads.
  const [known, { openDashboard }] = await Promise.all([
    folderWithMemory(realpathSync(cwd)) ? openProject(cwd) : undefined,
    import('../../components/open-dashboard.tsx'),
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
    const io: Io = { cwd, out: (text) => out.push(text), err: (text) => err.push(text), standalone: false };
    const code = await execute(argv, io);
    return { code, out: plainText(out.join('\n')), err: plainText(err.join('\n')) };
  };
  await openDashboard(async (confirm) => {
    const setup = { cwd, execute: captured, commands, banner };
    if (known) return (await offerTrust(known, confirm)) ? { ...setup, project: known, wish } : undefined;
    const { initialise } = await import('../init/initialise.ts');
    if (!(await initialise(cwd, confirm))) return undefined;
    // A new project opens by asking what to build.
    return { ...setup, project: await openProject(cwd), wish: '' };
  });
  return EXIT.done;
}

/** Whether to go on, since looking needs no yes. */
async function offerTrust(project: Project, confirm: Confirm): Promise<boolean> {
  if (isTrusted(project) || process.env.PITWALL_RUN) return true;
  const { trustOffer } = await import('../trust/offer.ts');
  const agreed = await confirm({ ...(await trustOffer(project)), otherwise: 'Only look' });
  if (agreed) recordTrust(project);
  return agreed !== undefined;
}
