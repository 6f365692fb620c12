import { type FilePatch, type PatchLine, parsePatch } from '../../base/patch.ts';
import type { Line } from '../../base/styled/lines.ts';
import { accent, bad, dim, good } from '../../base/styled/style.ts';

export type DrawnPatch = Omit<FilePatch, 'lines'> & { lines: Line[] };

export const drawPatch = (patch: string): DrawnPatch[] =>
  parsePatch(patch).map((file) => ({ ...file, lines: file.lines.map(drawLine) }));

function drawLine({ kind, text, number }: PatchLine): Line {
  if (kind === 'note') return dim(text);
  if (kind === 'hunk') return { lead: accent('    ⋯   '), body: accent(text) };
  const gutter = dim(`${String(number).padStart(5)} `);
  if (kind === 'added') return { lead: [gutter, good('+ ')], body: good(text) };
  if (kind === 'removed') return { lead: [gutter, bad('− ')], body: bad(text) };
  return { lead: [gutter, '  '], body: text };
}
