import { EXIT } from '../../base/errors.ts';
import { giveOrder } from '../../engine/client.ts';
import { openProject } from '../../engine/project.ts';
import { type Command, textFlag } from '../command.ts';

export const run: Command = async ({ args: [words = ''], flags, io }) => {
  const [role, profile, target, gate, after] = [flags.role, flags.profile, flags.target, flags.gate, flags.after].map(
    textFlag,
  );
  const order = { type: 'add', words, role, profile: profile?.toLowerCase(), target, gate, after } as const;
  io.out(await giveOrder(await openProject(io.cwd), order));
  return EXIT.done;
};
