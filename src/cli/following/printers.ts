// How a command that follows the engine tells what happens.

import type { Project } from '../../base/project.ts';
import { alertCodes } from '../../base/styled/alert.ts';
import { oneLine } from '../../base/text.ts';
import { QUOTE_BAR, quoted } from '../../commands/pages/layout.ts';
import { describeQuestion } from '../../commands/pages/question.ts';
import type { Status } from '../../policy/status.ts';
import type { JournalEntry } from '../../project/journal.ts';
import { publicStatus } from '../../project/public-status.ts';
import type { Io } from '../command.ts';
import { json } from '../json.ts';

export function plainPrinter(io: Io) {
  const shown = new Set<string>();
  const waiting = ({ questions }: Status) => {
    for (const question of questions.filter(({ id }) => !shown.has(id))) {
      io.out(`\n${describeQuestion(question)}\n`);
      shown.add(question.id);
    }
  };
  return {
    entry(entry: JournalEntry) {
      const { at, step, type, text } = entry;
      if (type === 'question' && process.stdout.isTTY) process.stdout.write(alertCodes(text));
      if (type !== 'gate-started')
        io.out([new Date(at).toTimeString().slice(0, 8), step, oneLine(text)].filter(Boolean).join('  '));
      if (entry.type === 'report') io.out(`\n${quoted(entry.report, QUOTE_BAR)}\n`);
    },
    waiting,
    end(status: Status) {
      waiting(status);
      io.out(status.reason);
    },
  };
}

export function jsonPrinter(project: Project, io: Io) {
  const end = (status: Status) => io.out(json({ type: 'status', ...publicStatus(project, status) }));
  const entry = ({ type, at, step, text }: JournalEntry) =>
    io.out(json({ type, at: new Date(at).toISOString(), step: step ?? null, text }));
  return { entry, waiting: end, end };
}
