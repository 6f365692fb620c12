import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { WorkerResult } from '../base/contract.ts';
import { sizeOf } from '../base/files/evidence-files.ts';
import { runDir } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { ARTIFACTS_FOLDER, artifactPath, readArtifacts } from '../harness/runs/artifacts.ts';
import { fromProject } from '../lanes/git/repository.ts';
import { changesBetween, readFromTree } from '../lanes/git/trees.ts';
import type { Lane } from '../lanes/lane.ts';
import type { JobContext } from '../policy/context.ts';
import type { Inspection } from '../policy/events.ts';
import type { Run } from '../policy/state/attempt.ts';
import type { Proof } from '../policy/state/results.ts';
import { isMemory } from './scope.ts';

interface Cited {
  path: string;
  line?: number;
}

interface ArtifactRef {
  found?: 'artifact';
  /** In the one form in which it is stored. */
  ref?: string;
  why?: string;
}

interface Trees {
  candidate: string;
  /** The candidate with changes that were set aside but may yet be let in. */
  wider?: string;
  /** The paths whose changes were set aside. Their old text is not what the worker cited. */
  setAside: string[];
}

export type Claims = WorkerResult['evidence'];

const WITH_LINE = /^(.+?)(?::|#L)(\d+)(?:[-–]L?\d+|:\d+)?$/;
const MAX_REFS_PER_ID = 5;
const NO_SUCH_LINE = 'names a line that the file does not have';

/** Checks that each ref names a real file and line, an artifact or a command gate. Whether it proves its item is for a reviewer. */
export async function checkEvidence(context: JobContext, lane: Lane, run: Run, evidence: Claims, trees: Trees) {
  const { project } = lane;
  const asked = run.proves.flatMap((id) => evidence.filter((each) => each.id.trim() === id).slice(0, MAX_REFS_PER_ID));
  const checked: Pick<Inspection, 'proofs' | 'badRefs'> = { proofs: [], badRefs: [] };
  if (asked.length === 0 || context.kind === 'errand') return checked;
  const paths = asked.flatMap(({ ref }) => placesOf(lane, ref)).map(({ path }) => path);
  const { base } = context.attempt;
  const changes = new Map(
    (await changesBetween(project, base, trees.candidate)).map((each) => [each.path, each.status]),
  );
  const gone = paths.filter((path) => changes.get(path) === 'deleted');
  const [now, deleted, aside] = await Promise.all([
    readFromTree(project, trees.candidate, paths),
    readFromTree(project, base, gone),
    readFromTree(project, trees.wider ?? trees.candidate, trees.wider ? paths : []),
  ]);
  const find = (place: Cited): Proof['found'] | undefined => {
    const there = holds(now, place) || holds(deleted, place);
    if (there && changes.has(place.path)) return 'diff';
    if (trees.setAside.includes(place.path)) return holds(aside, place) ? 'aside' : undefined;
    return there ? 'tree' : undefined;
  };
  const whyNot = (places: Cited[]): string => {
    if (places.some(({ path }) => trees.setAside.includes(path))) return 'was set aside';
    if (places.some(({ path }) => now.has(path))) return NO_SUCH_LINE;
    return 'is neither a file that would land nor a command gate';
  };
  // No step closes unless every command gate is green, so a writer may cite one that has yet to run.
  const gates = context.card.items.filter(({ commands }) => commands.length > 0).map(({ id }) => id);

  for (const { ref, note, ...item } of asked) {
    const id = item.id.trim();
    const places = placesOf(lane, ref);
    const artifact = artifactAt(runDir(project, run.id), places);
    const found = gates.includes(ref.trim()) ? 'gate' : (artifact?.found ?? places.map(find).find(Boolean));
    const shown = oneLine(artifact?.ref ?? ref.replace(`${lane.cwd}/`, ''), 200);

    if (found) checked.proofs.push({ id, ref: shown, note: oneLine(note, 300), found });
    else checked.badRefs.push({ id, why: `"${shown}" ${artifact?.why ?? whyNot(places)}` });
  }
  return checked;
}

/** Nothing, unless the ref points into the artifacts' folder. */
function artifactAt(runFolder: string, places: Cited[]): ArtifactRef | undefined {
  const readings = places.flatMap(({ path, line }): ArtifactRef | [] => {
    const name = artifactName(path);
    if (name === undefined) return [];
    const read = readArtifact(runFolder, name);
    if ('why' in read) return read;
    if (!holds(new Map([[path, read.text]]), { path, line })) return { why: NO_SUCH_LINE };
    return { found: 'artifact' as const, ref: line ? `${path}:${line}` : path };
  });
  return readings.find((reading) => 'found' in reading) ?? readings[0];
}

/** The ways to read a ref: with a line or as a name that holds a colon; from the project's folder or the repository's. */
function placesOf(lane: Lane, written: string): Cited[] {
  const ref = written
    .trim()
    .replace(/^`(.*)`$/, '$1')
    .replace(/^\$\{?PITWALL_ARTIFACTS\}?/, ARTIFACTS_FOLDER);
  const [, name, line] = WITH_LINE.exec(ref) ?? [];
  const readings = [...(name ? [{ path: name, line: Number(line) }] : []), { path: ref }];
  const pathsMeantBy = (path: string) =>
    path.startsWith('/')
      ? [posix.relative(lane.cwd, path)]
      : [path, fromProject(lane.project, path)].map(posix.normalize);
  return readings
    .flatMap((place) => pathsMeantBy(place.path).map((path) => ({ ...place, path })))
    .filter(({ path }) => !isMemory(path));
}

function holds(texts: Map<string, string>, { path, line }: Cited): boolean {
  const text = texts.get(path);
  if (text === undefined || line === undefined) return text !== undefined;
  return line >= 1 && text !== '' && line <= text.replace(/\n$/, '').split('\n', line).length;
}

/** The name of the artifact at a path from the project's folder, if it is in their folder. */
const artifactName = (path: string): string | undefined =>
  path.startsWith(`${ARTIFACTS_FOLDER}/`) ? path.slice(ARTIFACTS_FOLDER.length + 1) : undefined;

/** The text of an artifact that the run saved, or why it is no evidence. */
function readArtifact(runFolder: string, name: string): { text: string } | { why: string } {
  const { kept, refused } = readArtifacts(runFolder);
  const refusal = refused.find((each) => `${name}/`.startsWith(`${each.name}/`));
  if (refusal) return { why: refusal.name === name ? refusal.why : 'is behind a link' };
  if (!kept.includes(name)) return { why: 'was not saved by this run' };
  const path = artifactPath(runFolder, name);
  return sizeOf(path) > 0 ? { text: readFileSync(path, 'latin1') } : { why: 'is empty' };
}

/** A proof's ref, or where its artifact is now. */
export const whereIs = (runFolder: string, { ref, found }: Proof): string =>
  found === 'artifact' ? artifactPath(runFolder, artifactName(ref) ?? ref) : ref;
