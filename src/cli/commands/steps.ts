import { parkStep, rejectStep, reopenStep, rewindStep, sendNote, skipStep, stopStep } from '../../commands/steps.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';

export const noteCommand = defineCommand({
  usage: '<id> <text...>',
  summary: "Send a note to a step's workers",
  details: 'The running worker gets it if its harness can be steered, and every later one does.',
  examples: ['note S3 "Use the parser in src/money.ts"'],
  async run({ args: [step, text], io }) {
    const { notice } = await sendNote(await openProject(io.cwd), { step, text });
    io.out(notice);
  },
});

export const stopCommand = defineCommand({
  usage: '<id>',
  summary: "Stop a step's worker and keep its work",
  details: 'The step then waits for you.',
  examples: ['stop S3'],
  async run({ args: [step], io }) {
    const { notice } = await stopStep(await openProject(io.cwd), { step });
    io.out(notice);
  },
});

export const skipCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Leave a step out; what depends on it goes on',
  examples: ['skip S3 "Done by hand"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await skipStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});

export const parkCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Put a step off; what depends on it waits',
  examples: ['park S3 "Waits for the API key"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await parkStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});

export const reopenCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Open a finished, skipped or parked step again',
  examples: ['reopen S3'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await reopenStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});

export const rejectCommand = defineCommand({
  usage: '<id> <why...>',
  summary: 'Reopen a landed step with your reason as a finding',
  examples: ['reject S3 "Negative totals are accepted"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await rejectStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});

export const rewindCommand = defineCommand({
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  details: "The project's gates are run on the result first.",
  flags: { '--yes': 'commit it even if a gate is red' },
  examples: ['rewind S3 "The wrong approach"'],
  page: 'undo.md',
  async run({ args: [step, why], flags, io }) {
    const { notice } = await rewindStep(await openProject(io.cwd), { step, why, evenIfRed: flags.yes });
    io.out(notice);
  },
});
