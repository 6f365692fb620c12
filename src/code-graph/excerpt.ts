// The few lines of a code graph that bear on a step.
import { posix } from 'node:path';
import * as z from 'zod';
import { readJson, sizeOf } from '../base/files/evidence-files.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { listOf, oneLine } from '../base/text.ts';
import type { Matcher } from '../verify/paths.ts';

// The engine reads it whole, and does nothing else meanwhile.
const MAX_GRAPH_BYTES = 64 * 1024 * 1024;
const MAX_EXCERPT = 2000;
const MAX_NAMES = 6;

const optionalText = z.string().catch('');
const graphSchema = z.object({
  nodes: z.array(
    z.object({
      id: z.string(),
      label: optionalText,
      file_type: optionalText,
      source_file: optionalText,
      source_location: optionalText,
    }),
  ),
  links: z.array(z.object({ source: z.string(), target: z.string() })),
});

interface CodeFile {
  path: string;
  /** Each with how often other files use it. */
  symbols: Map<string, number>;
  usedBy: Set<string>;
  uses: Set<string>;
}

/**
 * What each file defines, what uses it and what it uses. The files are those that any of `scopes` matches, in that
 * order and then the most used first. Empty if there are none, or if the graph cannot be read.
 */
export function excerptOfGraph(graphFile: string, scopes: Matcher[]): string {
  const graph = sizeOf(graphFile) <= MAX_GRAPH_BYTES && graphSchema.safeParse(readJson(graphFile)).data;
  if (!graph) return '';
  const files = groupByFile(graph)
    .filter(({ symbols, usedBy, uses }) => symbols.size + usedBy.size + uses.size > 0)
    .sort((a, b) => b.usedBy.size - a.usedBy.size || a.path.localeCompare(b.path));
  const wanted = new Set(scopes.flatMap((matches) => files.filter(({ path }) => matches(path))));
  const shown: string[] = [];
  let room = MAX_EXCERPT;
  for (const file of wanted) {
    const text = describe(file);
    room -= text.length + 1;
    if (room < 0) return [...shown, `… and ${wanted.size - shown.length} more`].join('\n');
    shown.push(text);
  }
  return shown.join('\n');
}

function groupByFile({ nodes, links }: z.infer<typeof graphSchema>): CodeFile[] {
  const files = new Map<string, CodeFile>();
  const places = new Map<string, { file: CodeFile; symbol?: string }>();
  for (const { id, label, file_type, source_file: path, source_location: line } of nodes) {
    if (!path || file_type !== 'code' || path.startsWith(`${MEMORY_FOLDER}/`)) continue;
    const file = files.get(path) ?? { path, symbols: new Map(), usedBy: new Set(), uses: new Set() };
    const symbol = label.endsWith(posix.basename(path)) ? undefined : `${label} ${line}`.trim();
    if (symbol) file.symbols.set(symbol, 0);
    files.set(path, file);
    places.set(id, { file, symbol });
  }
  for (const { source, target } of links) {
    const [from, to] = [places.get(source), places.get(target)];
    if (!from || !to || from.file === to.file) continue;
    from.file.uses.add(to.file.path);
    to.file.usedBy.add(from.file.path);
    if (to.symbol) to.file.symbols.set(to.symbol, (to.file.symbols.get(to.symbol) ?? 0) + 1);
  }
  return [...files.values()];
}

function describe({ path, symbols, usedBy, uses }: CodeFile): string {
  const line = (words: string, names: string[]) => {
    const short = names.map((name) => oneLine(name, 80));
    return short.length > 0 ? `  ${words} ${listOf(short, MAX_NAMES)}` : [];
  };
  const mostUsed = [...symbols].sort(([, a], [, b]) => b - a).map(([symbol]) => symbol);
  return [oneLine(path, 200), line('defines', mostUsed), line('used by', [...usedBy]), line('uses', [...uses])]
    .flat()
    .join('\n');
}
