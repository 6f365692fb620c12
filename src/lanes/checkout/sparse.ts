// In a sparse checkout, git removes every unchanged file that the patterns leave out, and so would remove memory.
import { join } from 'node:path';
import { readIfThere, writeAtomic } from '../../base/files/files.ts';
import { MEMORY_FOLDER, type Project } from '../../base/project.ts';
import { isSetToTrue } from '../git/git.ts';
import { checkoutGitDir } from './checkout.ts';

const CONE_LINE = /^(\/\*|!\/\*\/|\/(\\.|[^*?[\\])+\/|!\/(\\.|[^*?[\\])+\/\*\/)$/;

/** From the top of the repository. */
export const memoryFolder = ({ prefix }: Project): string => prefix + MEMORY_FOLDER;

/** Whether the checkout is sparse, and its patterns do not surely take in all of the memory folder. */
export const leavesOutMemory = async (project: Project): Promise<boolean> =>
  (await widening(project, [memoryFolder(project)])) !== undefined;

/** Only writes the patterns: `git sparse-checkout add` would also delete ignored files outside the cone. */
export async function keepInCheckout(project: Project, folders: string[]): Promise<void> {
  const wider = await widening(project, folders);
  if (wider) writeAtomic(wider.file, wider.text);
}

async function widening(project: Project, folders: string[]): Promise<{ file: string; text: string } | undefined> {
  const file = join(await checkoutGitDir(project), 'info', 'sparse-checkout');
  const before = readIfThere(file)?.replace(/\r?\n$/, '');
  if (before === undefined) return undefined;
  const lines = before.split(/\r?\n/);
  const after = folders.map((folder) => folder.replace(/[*?[\\]/g, '\\$&')).reduce(withFolder, lines);
  // The file outlasts `git sparse-checkout disable`.
  if (after === lines || !(await isSetToTrue(project.root, 'core.sparseCheckout'))) return undefined;
  return { file, text: `${after.join('\n')}\n` };
}

/** The same array if the folder is taken in already. A cone's lines mean the same outside cone mode. */
function withFolder(lines: string[], folder: string): string[] {
  const patterns = lines.filter((line) => line !== '' && !line.startsWith('#'));
  if (patterns.length === 1 && patterns[0] === '/*') return lines;
  const isCone = patterns[0] === '/*' && patterns[1] === '!/*/' && patterns.every((line) => CONE_LINE.test(line));
  if (isCone) return withFolderInCone(lines, folder);
  // The last pattern that matches a file decides, and outweighs any that matches its folder.
  const pattern = `/${folder}/**`;
  const at = lines.lastIndexOf(pattern);
  return at !== -1 && !lines.slice(at).some((line) => line.startsWith('!')) ? lines : [...lines, pattern];
}

/** A cone names each folder on the way down, and takes back the other folders in it. */
function withFolderInCone(lines: string[], folder: string): string[] {
  const parts = folder.split('/');
  const way = parts.map((_, depth) => `/${parts.slice(0, depth + 1).join('/')}/`);
  if (way.some((line) => lines.includes(line) && !lines.includes(`!${line}*/`))) return lines;
  const parents = way.slice(0, -1).filter((line) => !lines.includes(line));
  const others = lines.filter((line) => !line.replace(/^!/, '').startsWith(`/${folder}/`));
  return [...others, ...parents.flatMap((line) => [line, `!${line}*/`]), `/${folder}/`];
}
