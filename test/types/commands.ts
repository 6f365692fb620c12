// What must not compile.
import type { Project } from '../../src/base/project.ts';
import { DETACH, defineCommand } from '../../src/cli/command.ts';
import { ask } from '../../src/commands/errands.ts';
import { setBackup } from '../../src/commands/models.ts';
import { addCard } from '../../src/commands/planning.ts';

defineCommand({
  usage: '<id> [why...]',
  summary: 'An example',
  flags: { '--dry-run': 'a switch', '--tag <tag>': 'a value', ...DETACH },
  examples: ['example S1'],
  async run({ args, flags, io }) {
    args satisfies [string, string | undefined];
    flags satisfies { dryRun?: boolean; tag?: string; detach?: boolean };
    io.out(`${flags.dryRun} ${flags.tag} ${flags.detach}`);
    // @ts-expect-error: a misspelt flag
    flags.tga;
    // @ts-expect-error: a switch has no text
    flags.dryRun?.length;
    // @ts-expect-error: the argument may be absent
    io.out(args[1]);
    // @ts-expect-error: the usage has two arguments
    args[2];
  },
});

defineCommand({
  summary: 'An example with no flags',
  examples: ['example'],
  async run({ flags }) {
    // @ts-expect-error: it declares none
    flags.json;
  },
});

export async function callers(project: Project): Promise<void> {
  // @ts-expect-error: a misspelt option
  await addCard(project, { text: 'A card', gates: 'npm test' });
  // @ts-expect-error: no way to use a backup
  await setBackup(project, { role: 'coder', use: 'allways' });
  const asked = await ask(project, { role: 'debugger', text: 'Why?' });
  // @ts-expect-error: a role that edits gets a card, and no errand
  asked.id;
}
