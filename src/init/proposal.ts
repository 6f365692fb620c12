import { union } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import { parseByName } from '../base/files/data-files.ts';
import type { OfferFact } from '../base/offer.ts';
import { readTemplate } from '../base/package.ts';
import { listOf } from '../base/text.ts';
import { renderBlock } from '../base/yaml/render.ts';
import { describeSlot, resolveSlots } from '../config/models.ts';
import type { Settings } from '../config/schema/settings.ts';
import { findProgram } from '../exec/find-program.ts';
import { isIgnored, type Survey, surveyProject } from '../gates/calls/survey.ts';
import { startedIn } from '../runners/commands.ts';
import { ciServices } from './commands/ci.ts';
import { proposeModels } from './slots.ts';
import { detectParts, type Part } from './toolchains/all.ts';

export interface Proposal {
  /** Such as "npm" or "cargo in server/". */
  found: string[];
  /** The text of config.yaml. */
  text: string;
  /** What the user should know or mend. A note on a setting holds until that is edited. */
  notes: { text: string; on?: 'gates' | 'models' | 'services' }[];
}

const NO_TESTS =
  'No test command was found, so no gate runs tests. Add yours to "gates" in .pitwall/config.yaml, so that Pitwall can check each step.';

const NO_CODE = 'There is no code yet, so the first card will set up the tests and propose the gates.';

/** The programs that no setup installs. */
const TOOLCHAIN_PROGRAM =
  /^(npm|pnpm|yarn|bun|python3|uv|poetry|pipenv|cargo|go|mvn|gradle|dotnet|bundle|composer|make)$/;

export async function propose(dir: string): Promise<Proposal> {
  const { models, note } = proposeModels();
  const survey = await surveyProject(dir);
  const { parts, notes: leftOut } = detectParts(survey);
  const setup = union(...parts.map((part) => part.setup)).join(' && ');
  const gates = parts.flatMap(({ checks, tests }) => [...checks, ...tests]);
  const caches = parts.flatMap((part) => part.caches);
  const hasTests = parts.some(({ tests }) => tests.length > 0);
  const programs = union(startedIn([setup, ...gates]).map(({ program }) => program));
  const absent = programs.filter((program) => TOOLCHAIN_PROGRAM.test(program) && !findProgram(program));
  const services = listOf(ciServices(survey));

  const about = (on: Proposal['notes'][number]['on'], texts: (string | false | undefined)[]) =>
    texts.flatMap((text) => (text ? { text, on } : []));
  const notes = [
    ...about(undefined, (await Promise.all(parts.map((part) => notesOn(part, survey, dir)))).flat()),
    ...about('gates', [
      ...union(...parts.map((part) => part.notes), leftOut),
      !hasTests && (survey.files.length > 0 ? NO_TESTS : NO_CODE),
      absent.length > 0 && `Install ${listOf(absent)}, which these commands need and your PATH lacks.`,
    ]),
    ...about('services', [services && `CI starts ${services}. If the gates need that too, add it to "services".`]),
    ...about('models', [note]),
  ];
  const settings = {
    ...(setup && { setup }),
    ...(caches.length > 0 && { caches }),
    ...(gates.length > 0 && { gates }),
    ...(models && { models }),
  };
  return { found: parts.map(({ name }) => name), text: settingsText(settings), notes };
}

/** Each setting takes the place of its commented example. */
export const settingsText = (settings: Record<string, unknown>): string =>
  readTemplate('config.yaml').replace(/^# (\w+):.*(?:\n# {3}.*)*/gm, (example, key: string) =>
    key in settings ? renderBlock({ [key]: settings[key] }, 'readable').join('\n') : example,
  );

export function describeSettings(settings: Settings): OfferFact[] {
  const { setup, caches = [], gates = [], landGates = [], services = [], models = {} } = settings;
  return [
    ...(setup ? [fact('setup', setup)] : []),
    ...caches.map((folder) => fact('cache', folder)),
    ...[...gates, ...landGates].map(({ command }) => fact('gate', command)),
    ...services.map(({ name, command }) => fact('service', `${name}: ${command}`)),
    ...Object.keys(models).map((role) => {
      const { primary, backup } = resolveSlots({ models }, role);
      const slots = [primary, backup].flatMap((slot) => (slot ? describeSlot(slot) : []));
      return fact(role, slots.join(', with the backup '));
    }),
  ];
}

const fact = (name: string, value: string): OfferFact => [name, value];

async function notesOn({ manifest, leaves }: Part, survey: Survey, dir: string): Promise<string[]> {
  const notes: string[] = [];
  const format = /\.(toml|json)$/.exec(manifest)?.[1]?.toUpperCase();
  if (format && !orUndefined(() => parseByName(manifest, survey.read(manifest))))
    notes.push(
      `${manifest} is not valid ${format}, so nothing in it was read. Fix it, and check the setup and the gates.`,
    );
  if (manifest !== '.' && !survey.isCommitted(manifest))
    notes.push(`Commit ${manifest}: workers see only what is committed.`);
  const ignored = await Promise.all(leaves.map((path) => isIgnored(dir, path.endsWith('/') ? `${path}x.pyc` : path)));
  const unignored = leaves.filter((_, at) => !ignored[at]);
  const folders = listOf(unignored.filter((path) => path.endsWith('/')));
  if (folders)
    notes.push(`Add ${folders} to .gitignore and commit that, or the files there will count as a worker's changes.`);
  for (const lockfile of unignored.filter((path) => !path.endsWith('/')))
    notes.push(`Commit ${lockfile} or add it to .gitignore, or it will count as a worker's change.`);
  return notes;
}
