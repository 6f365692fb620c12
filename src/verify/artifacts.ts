import { readFileSync } from 'node:fs';
import { sizeOf } from '../base/files/evidence-files.ts';
import { ARTIFACTS_FOLDER, artifactPath, readArtifacts } from '../harness/runs/artifacts.ts';
import type { Proof } from '../policy/state/results.ts';

export const isInArtifacts = (path: string): boolean => path.split('/').includes(ARTIFACTS_FOLDER);

/** The name of the artifact at a path from the project's folder, if it is in their folder. */
export const artifactName = (path: string): string | undefined =>
  path.startsWith(`${ARTIFACTS_FOLDER}/`) ? path.slice(ARTIFACTS_FOLDER.length + 1) : undefined;

/** The text of an artifact that the run saved, or why it is no evidence. */
export function readArtifact(runFolder: string, name: string): { text: string } | { why: string } {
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
