import { readCard } from '../memory/card.ts';
import { saysNone } from '../memory/label.ts';
import { type Line, readLines } from '../memory/markdown.ts';
import type { Card } from '../memory/plan.ts';
import { type CardDraft, dependsOnLine } from '../memory/render-card.ts';
import { setCardStatus } from '../memory/steps-edit.ts';

/** The lines of a card from another plan as they were written, but for the ID, status and dependencies it has here. */
export function copyCard(card: Card, { id, status, dependsOn }: CardDraft): string[] {
  const text = status === card.status ? card.text : setCardStatus(card.text, card.id, status);
  const lines = readLines(text, 'STEPS.md');
  const { body } = readCard(text, { ...card, level: 2, isPlaceholder: false }, lines, () => {});
  const fields = body.fields.filter(({ name }) => name === 'depends');
  const values = fields.flatMap((field) => field.values);
  const said = values.map((value) => value.text).join(', ');
  const isPlain = said === '' || saysNone(said) || said === card.dependsOn.join(', ');
  const depends = [dependsOnLine(dependsOn), ...(isPlain ? [] : [`**Order, as first written:** ${said}`])];

  const edits = new Map<Line | undefined, string[]>();
  for (const { line } of [...fields, ...values]) edits.set(line, []);
  for (const { line, textAt, id: written } of body.items) {
    if (!written?.id.toLowerCase().startsWith(`${card.id.toLowerCase()}.`)) continue;
    const [before, label] = [line.text.slice(0, textAt), line.text.slice(textAt, textAt + written.length)];
    const renamed = label.replace(written.id, id + written.id.slice(card.id.length));
    edits.set(line, [before + renamed + line.text.slice(textAt + written.length)]);
  }
  const heading = `## ${id} — ${card.title}`;
  edits.set(lines[0], fields[0] ? [heading] : [heading, '', ...depends, ...gapBefore(lines[1])]);
  if (lines[1]?.underline) edits.set(lines[1], []);
  if (fields[0]) edits.set(fields[0].line, [...depends, ...gapBefore(lines[(values.at(-1) ?? fields[0]).line.number])]);
  return lines.flatMap((line) => edits.get(line) ?? [line.text]);
}

/** A list right below "Depends on" would be read as more of it. */
const gapBefore = (next: Line | undefined): string[] => (next?.text.trim() && !next.text.startsWith('**') ? [''] : []);
