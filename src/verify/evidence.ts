import { posix } from 'node:path';
import type { WorkerResult } from '../base/contract.ts';
import { oneLine } from '../base/text.ts';
import type { Lane } from '../lanes/lane.ts';
import { fromProject } from '../lanes/repository.ts';
import { changesBetween, readFromTree } from '../lanes/trees.ts';
import type { Proof } from '../memory/state.ts';
import type { Inspection } from '../policy/events.ts';
import type { Work } from '../policy/files.ts';
import { isMemory } from './scope.ts';

interface Place {
  path: string;
  line?: number;
}

export interface Trees {
  candidate: string;
  /** The candidate with changes that were set aside but may yet be let in. */
  wider?: string;
  /** The paths whose changes were set aside. Their old text is not what the worker cited. */
  setAside: string[];
}

const WITH_LINE = /^(.+?)(?::|#L)(\d+)(?:[-–]L?\d+|:\d+)?$/;
const MAX_REFS_PER_ID = 5;

/** Checks that each ref names a real file and line, or a command gate. Whether it proves its item is for a reviewer. */
export async function checkEvidence(
  work: Work,
  lane: Lane,
  ids: string[],
  evidence: WorkerResult['evidence'],
  trees: Trees,
): Promise<Pick<Inspection, 'proofs' | 'badRefs'>> {
  const { project } = lane;
  const asked = ids.flatMap((id) =>
    evidence
      .filter((each) => each.id.trim() === id)
      .slice(0, MAX_REFS_PER_ID)
      .map((each) => ({ ...each, id })),
  );
  const checked: Pick<Inspection, 'proofs' | 'badRefs'> = { proofs: [], badRefs: [] };
  if (asked.length === 0) return checked;
  const paths = asked.flatMap(({ ref }) => placesOf(lane, ref)).map(({ path }) => path);
  const changes = new Map(
    (await changesBetween(project, work.job.base, trees.candidate)).map(({ path, status }) => [path, status]),
  );
  const [now, deleted, aside] = await Promise.all([
    readFromTree(project, trees.candidate, paths),
    readFromTree(
      project,
      work.job.base,
      paths.filter((path) => changes.get(path) === 'deleted'),
    ),
    readFromTree(project, trees.wider ?? trees.candidate, trees.wider ? paths : []),
  ]);
  const find = (place: Place): Proof['found'] | undefined => {
    const there = holds(now, place) || holds(deleted, place);
    if (there && changes.has(place.path)) return 'diff';
    if (trees.setAside.includes(place.path)) return holds(aside, place) ? 'aside' : undefined;
    return there ? 'tree' : undefined;
  };
  const whyNot = (places: Place[]): string => {
    if (places.some(({ path }) => trees.setAside.includes(path))) return 'was set aside';
    if (places.some(({ path }) => now.has(path))) return 'names a line that the file does not have';
    return 'is neither a file that would land nor a command gate';
  };
  // No step closes unless every command gate is green, so a writer may cite one that has yet to run.
  const gates = work.card.items.filter(({ commands }) => commands.length > 0).map(({ id }) => id);

  for (const { id, ref, note } of asked) {
    const places = placesOf(lane, ref);
    const found = gates.includes(ref.trim()) ? 'gate' : places.map(find).find(Boolean);
    const shown = oneLine(ref.replace(`${lane.cwd}/`, ''), 200);

    if (found) checked.proofs.push({ id, ref: shown, note: oneLine(note, 300), found });
    else checked.badRefs.push({ id, why: `"${shown}" ${whyNot(places)}` });
  }
  return checked;
}

/** The ways to read a ref: with a line or as a name that holds a colon; from the project's folder or the repository's. */
function placesOf(lane: Lane, written: string): Place[] {
  const ref = written.trim().replace(/^`(.*)`$/, '$1');
  const [, name, line] = WITH_LINE.exec(ref) ?? [];
  const readings = [...(name ? [{ path: name, line: Number(line) }] : []), { path: ref }];
  return readings
    .flatMap((place) => {
      if (place.path.startsWith('/')) return { ...place, path: posix.relative(lane.cwd, place.path) };
      return [place.path, fromProject(lane.project, place.path)].map((path) => ({
        ...place,
        path: posix.normalize(path),
      }));
    })
    .filter(({ path }) => !isMemory(path));
}

function holds(texts: Map<string, string>, { path, line }: Place): boolean {
  const text = texts.get(path);
  if (text === undefined || line === undefined) return text !== undefined;
  return line >= 1 && text !== '' && line <= text.replace(/\n$/, '').split('\n', line).length;
}
