import { posix } from 'node:path';
import { listOf, quotedForShell } from '../../base/text.ts';
import { depthOf, foldersWith, type Survey } from '../../gates/calls/survey.ts';
import { cargo } from './cargo.ts';
import { dotnet } from './dotnet.ts';
import { go } from './go.ts';
import { jvm } from './jvm.ts';
import { node } from './node.ts';
import { ciTests, make } from './own-commands.ts';
import { php } from './php.ts';
import { python } from './python/python.ts';
import { ruby } from './ruby.ts';
import { ASIDE, type Detect, type Toolchain } from './toolchain.ts';

/** With its commands and paths starting from the project's folder. */
export type Part = Required<Omit<Toolchain, 'covers'>>;

// Node is first, since a back end may serve or embed what the front end builds.
const KINDS: Detect[] = [node, python, cargo, go, jvm, dotnet, ruby, php];
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|Pipfile|manage\.py|Cargo\.toml|go\.(mod|work)|pom\.xml|(build|settings)\.gradle(\.kts)?|Gemfile|composer\.json)$/;
const SUPPORT = /(^|\/)(tests?|spec|tools?|scripts?)(\/|$)|^-|[\p{Cc}\p{Cf}]/iu;
const MOST_DEPTH = 3;
const MOST_PARTS = 12;

/** The toolchains of the project's folder, and of the projects in it, such as a front end beside a back end. */
export function detectParts(survey: Survey): { parts: Part[]; notes: string[] } {
  const inner = foldersWith(survey, MANIFEST).filter(
    (folder) => folder !== '.' && depthOf(folder) <= MOST_DEPTH && !ASIDE.test(folder) && !SUPPORT.test(folder),
  );
  const found = KINDS.flatMap((detect) => findKind(detect, survey, ['.', ...inner]));
  const left = found.filter(({ folder }) => folder !== '.').slice(MOST_PARTS);
  const parts = found.filter((each) => !left.includes(each)).map(({ toolchain, folder }) => asPart(toolchain, folder));
  // The project's own commands mostly wrap a toolchain's, which would then run twice.
  for (const detect of [make, ciTests]) {
    const toolchain = detect(survey, parts);
    if (toolchain) parts.push(asPart(toolchain, '.'));
  }
  const unseen = listOf(left.map(({ folder }) => folder));
  return {
    parts,
    notes: unseen ? [`There are too many projects here to give each its gates. Add those of ${unseen}.`] : [],
  };
}

function findKind(detect: Detect, survey: Survey, folders: string[]): { toolchain: Toolchain; folder: string }[] {
  const found: ReturnType<typeof findKind> = [];
  for (const folder of folders) {
    const outer = found.filter((each) => each.folder === '.' || folder.startsWith(`${each.folder}/`));
    if (outer.some(({ toolchain: { covers, tests } }) => covers?.(survey.at(folder)) ?? tests.length > 0)) continue;
    const toolchain = detect(survey.at(folder), survey);
    if (!toolchain) continue;
    const { checks = [], tests, notes = [] } = toolchain;
    if (folder === '.' || checks.length + tests.length + notes.length > 0) found.push({ toolchain, folder });
  }
  return found;
}

function asPart(toolchain: Toolchain, folder: string): Part {
  const { name, manifest, setup = [], checks = [], tests, leaves = [], caches = [], notes = [] } = toolchain;
  const isTop = folder === '.';
  const enter = (command: string) => (isTop ? command : `cd ${quotedForShell([folder])} && ${command}`);
  const place = (path: string) => posix.join(folder, path);
  return {
    name: isTop ? name : `${name} in ${folder}/`,
    manifest: place(manifest),
    setup: isTop || setup.length === 0 ? setup : [`(${enter(setup.join(' && '))})`],
    checks: checks.map(enter),
    tests: tests.map(enter),
    leaves: leaves.map(place),
    caches: caches.map(place),
    notes,
  };
}
