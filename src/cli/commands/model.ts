import { EXIT, UsageError } from '../../base/errors.ts';
import { suggest } from '../../base/nearest.ts';
import { listOf } from '../../base/text.ts';
import { setSlot } from '../../config/edit.ts';
import { MAIN, refusalOf, type SlotKind, slotsOf, teamOf } from '../../config/models.ts';
import { describeSlot, type Slot } from '../../config/slot.ts';
import type { Config } from '../../config/types.ts';
import { readFiles } from '../../engine/files.ts';
import { openProject } from '../../engine/project.ts';
import { listModels } from '../../harness/model-list.ts';
import { HARNESS_NAMES } from '../../harness/registry.ts';
import { type Files, titleOf } from '../../policy/files.ts';
import { findRole } from '../../policy/lookup.ts';
import type { About, Command, Invocation } from '../command.ts';
import { textFlag } from '../command.ts';
import { table } from '../print.ts';

export const about: About = {
  usage: '[role] [harness] [model]',
  summary: "List the roles' models, or set one",
  details: '`@ROLE` in place of a harness follows that role.',
  flags: {
    '--effort <effort>': 'how hard the model thinks',
    '--backup': 'set the backup instead of the primary',
    '--clear': "remove the role's own slot",
    '--list <harness>': 'list the models that a harness offers',
  },
  changes: ({ args, flags }) => Boolean(args[1] || flags.clear),
  examples: [
    'model',
    'model coder claude sonnet --effort high',
    'model coder codex --backup',
    'model security @reviewer',
  ],
  page: 'models.md',
};

export const run: Command = async ({ args: [name, harness, model], flags, io }) => {
  const project = await openProject(io.cwd);
  const files = readFiles(project);
  const { config } = files;
  const role = name && findRole(files, name);
  if (typeof flags.list === 'string') io.out(await offeredBy(knownHarness(config, flags.list), config));
  else if (role && (harness || flags.clear)) {
    const kind: SlotKind = flags.backup ? 'backup' : 'primary';
    setSlot(project.memoryDir, role, kind, flags.clear ? undefined : slotFrom(files, harness ?? '', model, flags));
    const slot = slotsOf(readFiles(project).config, role)[kind];
    io.out(
      `${titleOf(config, role)}'s ${kind} is now ${slot ? describeSlot(slot) : 'unset'}. It applies at the next launch.`,
    );
  } else if (flags.effort || flags.backup || flags.clear) {
    throw new UsageError('Name the slot to set: `pitwall model ROLE HARNESS MODEL`.');
  } else io.out(role ? slotTable(files, [role]) : overview(files));
  return EXIT.done;
};

/** "@role" follows another role's slot. */
function slotFrom(
  files: Files,
  harness: string,
  model: string | undefined,
  { effort }: Invocation['flags'],
): Slot | string {
  if (harness.startsWith('@')) return `@${findRole(files, harness.slice(1))}`;
  const slot = {
    harness: knownHarness(files.config, harness),
    model,
    effort: textFlag(effort),
  };
  const refusal = refusalOf(files.config, slot);
  if (refusal) throw new UsageError(refusal);
  return slot;
}

function knownHarness(config: Config, name: string): string {
  const known = [...HARNESS_NAMES, ...Object.keys(config.harnesses)];
  if (known.includes(name)) return name;
  throw new UsageError(`There is no harness "${name}". ${suggest(name, known)}`);
}

async function offeredBy(harness: string, config: Config): Promise<string> {
  const models = await listModels(harness, config);
  return (
    table(models.map(({ id, efforts }) => [id, efforts.join(' ')])) ||
    `${harness} lists no models. \`pitwall doctor\` checks it; any ID can be typed.`
  );
}

/** A role that is no stage of the usual profile, and has nothing of its own, would only repeat Main's row. */
function overview(files: Files): string {
  const { config, state } = files;
  const staged = (config.profiles.get(config.profile) ?? []).map(({ role }) => role);
  const named = new Set([MAIN, ...staged, ...Object.keys(config.models), ...state.onBackup, ...state.backupAlways]);
  const shown = [...named].filter((role) => config.roles.has(role));
  return `${slotTable(files, shown)}\nEvery other role follows ${MAIN}. \`pitwall roles\` lists them.`;
}

function slotTable({ config, state }: Files, roles: string[]): string {
  const rows = roles.map((role) => {
    const { primary, backup } = slotsOf(config, role);
    const use = [
      state.onBackup.includes(role) && 'on its backup',
      state.backupAlways.includes(role) && 'standing yes to its backup',
      teamOf(config, role).length > 0 && `a team of ${listOf(teamOf(config, role).map(describeSlot), 7)}`,
    ];
    return [
      role,
      primary ? describeSlot(primary) : 'none',
      backup ? describeSlot(backup) : 'none',
      use.filter(Boolean).join(', '),
    ];
  });
  return table([['ROLE', 'PRIMARY', 'BACKUP', ''], ...rows]);
}
