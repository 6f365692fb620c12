import { UsageError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { type Project, runDir } from '../../base/project.ts';
import { clip, oneLine } from '../../base/text.ts';
import { QUOTE_BAR, quoted, table } from '../../commands/pages/layout.ts';
import { describeSlot } from '../../config/slot.ts';
import type { WorkerEvent } from '../../harness/adapter.ts';
import { readAssignment } from '../../harness/runs/run-folder.ts';
import { openTranscript } from '../../harness/runs/transcript.ts';
import { followJournal, type JournalEntry } from '../../project/journal.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand, type Io } from '../command.ts';

type RunStart = JournalEntry & { type: 'run-started' };
type RunEnd = JournalEntry & { type: 'run-ended' };

const READ_BYTES = 1024 * 1024;
const MAX_TOOL_OUTPUT = 2000;

export const logCommand = defineCommand({
  usage: '[step-or-run] [role]',
  summary: "Print a run's transcript; by default the latest",
  flags: { '--list': 'list the runs instead', '--assignment': 'print what the worker was told instead' },
  examples: ['log S3 coder', 'log S3 --list', 'log S3 reviewer --assignment'],
  async run({ args: [name, role], flags, io }) {
    const project = await openProject(io.cwd);
    const entries = followJournal(project, 'start')();
    const ends = new Map(entries.flatMap((entry) => (entry.type === 'run-ended' ? [[entry.run, entry] as const] : [])));
    const is = (typed: string | undefined, ...names: (string | undefined)[]) =>
      !typed || names.some((each) => each?.toLowerCase() === typed.toLowerCase());
    const runs = entries.filter(
      (entry): entry is RunStart =>
        entry.type === 'run-started' && is(name, entry.run, entry.step, entry.role) && is(role, entry.role),
    );
    const latest = runs.at(-1);
    if (!latest && name)
      throw new UsageError(`No run matches "${[name, role].join(' ').trim()}". \`pitwall log --list\` lists the runs.`);
    if (!latest) io.out('No worker has run yet. `pitwall run` starts the first.');
    else if (flags.list) io.out(table(runs.map((each) => rowOf(each, ends.get(each.run)))));
    else print(project, io, latest, ends.get(latest.run), Boolean(flags.assignment));
  },
});

const rowOf = ({ run, slot }: RunStart, end: RunEnd | undefined): string[] => [
  run,
  describeSlot(slot),
  end?.verdict ?? end?.outcome ?? 'running',
  end ? formatDuration(end.ms) : '',
  clip(end?.summary ?? '', 80),
];

function print(project: Project, io: Io, started: RunStart, end: RunEnd | undefined, assignmentOnly: boolean): void {
  const dir = runDir(project, started.run);
  const assignment = readAssignment(dir);
  if (assignment === undefined) throw new UsageError(`The log of ${started.run} has been pruned.`);
  if (assignmentOnly) {
    io.out(assignment.trimEnd());
    return;
  }
  io.out(`${started.run}: ${started.text}`);
  const transcript = openTranscript(dir, { lastBytes: io.standalone ? undefined : READ_BYTES });
  let open = '';
  for (let events = transcript.read(READ_BYTES); events.length > 0; events = transcript.read(READ_BYTES)) {
    open += events.map(textOf).join('');
    const whole = open.lastIndexOf('\n');
    if (whole > 0) io.out(open.slice(0, whole).replace(/^\n/, ''));
    open = open.slice(Math.max(0, whole));
  }
  if (open.trim()) io.out(open.replace(/^\n/, ''));
  io.out(end?.text ?? 'It is still running.');
}

function textOf(event: WorkerEvent): string {
  switch (event.type) {
    case 'text':
    case 'thinking':
      return `${event.delta ? '' : '\n'}${event.text}`;
    case 'tool':
      return `\n${event.kind === 'shell' ? '$' : `[${event.name}]`} ${oneLine(event.detail)}`;
    case 'tool-result':
      return `\n${quoted(`${event.ok ? '' : '(failed) '}${clip(event.output.trimEnd(), MAX_TOOL_OUTPUT)}`, QUOTE_BAR)}\n`;
    case 'todos':
      return event.todos.map(({ text, status }) => `\n[${status}] ${oneLine(text)}`).join('');
    case 'usage':
      return '';
    default:
      return `\n(${oneLine(event.text)})`;
  }
}
