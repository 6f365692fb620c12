import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { WorkerInput } from './protocol.ts';

export interface Inbox {
  /** Nothing if the input closed before it came. */
  assignment: string | undefined;
  /** Grows as the Human sends notes. Whoever passes one on removes it. */
  notes: string[];
}

export function openInbox(input: Readable): Promise<Inbox> {
  const notes: string[] = [];
  let opened = false;
  return new Promise((resolve) => {
    const lines = createInterface({ input });
    lines.once('close', () => resolve({ assignment: undefined, notes }));
    lines.on('line', (line) => {
      const text = textOf(line);
      if (text === undefined) return;
      if (opened) notes.push(text);
      else resolve({ assignment: text, notes });
      opened = true;
    });
  });
}

function textOf(line: string): string | undefined {
  try {
    const { text }: WorkerInput = JSON.parse(line);
    return text;
  } catch {
    // An engine that was killed while it appended a note leaves half a line.
    return undefined;
  }
}
