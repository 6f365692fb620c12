import * as z from 'zod';
import { LineTail } from '../../../base/files/evidence-files.ts';
import { clip, plural } from '../../../base/text.ts';
import { checkFile, readablePath } from './paths.ts';
import { defineTool, pathSchema } from './tool.ts';

const PAGE_LINES = 2000;
const LINE_CHARACTERS = 2000;
/** Room for the line that says where to go on. */
const MARGIN = 100;

export const read = defineTool({
  kind: 'read',
  description:
    'Read a text file, a page at a time. Each line starts with its number and a tab, which are not in the file.',
  input: z.object({
    path: pathSchema,
    offset: z.number().int().min(0).optional().describe('The first line to show.'),
    limit: z.number().int().min(1).optional().describe('How many lines.'),
  }),
  detail: ({ path, offset }) => (offset && offset > 1 ? `${path}:${offset}` : path),
  run({ path, offset = 1, limit = PAGE_LINES }, place) {
    const file = readablePath(path, place);
    checkFile(file, path);
    const page: string[] = [];
    let room = place.outputLimit() - MARGIN;
    let number = 0;
    for (const line of new LineTail(file).all()) {
      if (++number < offset) continue;
      if (line.includes('\0')) throw new Error(`${path} is not UTF-8 text.`);
      const shown = `${number}\t${clip(line.replace(/\r$/, ''), LINE_CHARACTERS)}`;
      room -= shown.length + 1;
      if (page.length === limit || (room < 0 && page.length > 0)) {
        return [...page, `[The file goes on. Read it with offset ${number}.]`].join('\n');
      }
      page.push(shown);
    }
    return page.join('\n') || `${path} has ${plural(number, 'line')}.`;
  },
});
