import { traceJob } from '../../../commands/looking.ts';
import { tracePage } from '../../../commands/pages/trace.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';
import { json } from '../../json.ts';

export const command = defineCommand({
  usage: '<id>',
  summary: "Show a job's events, what it made, and which run made each thing",
  flags: { '--json': 'print JSON' },
  examples: ['trace S3'],
  page: 'reports.md#a-jobs-trace',
  async run({ args: [id], flags, io }) {
    const trace = traceJob(await openProject(io.cwd), { id });
    io.out(flags.json ? json(trace, 2) : tracePage(trace));
  },
});
