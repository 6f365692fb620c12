import { UsageError } from '../base/errors.ts';
import { suggest } from '../base/nearest.ts';
import { listOf, oneLine } from '../base/text.ts';
import type { Format } from './format.ts';
import { checklist } from './formats/checklist.ts';
import { kiro } from './formats/kiro.ts';
import { ralph } from './formats/ralph.ts';
import { specKit } from './formats/spec-kit.ts';
import { taskMaster } from './formats/task-master.ts';
import { workflow } from './formats/workflow.ts';
import type { Source } from './source.ts';
import { findKitProject } from './workflow/state.ts';

const FORMATS = [specKit, kiro, ralph, taskMaster, checklist, workflow];
export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export function formatNamed(name: string): Format {
  const format = FORMATS.find((each) => each.name === name.toLowerCase());
  if (format) return format;
  throw new UsageError(`There is no format "${oneLine(name, 40)}". ${suggest(name, FORMAT_NAMES)}`);
}

export function detectFormat(source: Source): Format {
  const { file, text, json } = source;
  if (findKitProject(file)) return workflow;
  const fitting = FORMATS.filter((format) => format.recognizes(source));
  // The plans of spec-kit and Kiro are checklists too.
  const isSpecial = fitting.includes(specKit) || fitting.includes(kiro);
  const [format, ...others] = fitting.filter((each) => !(isSpecial && each === checklist));
  if (format && others.length === 0) return format;
  if (format) {
    const names = [format, ...others].map(({ name }) => name);
    throw new UsageError(`The format of ${file} is ambiguous: it fits ${listOf(names)}. Choose one with --format.`);
  }
  if (!text.trim()) throw new UsageError(`${file} is empty, so it has no tasks.`);
  const lacks = json === undefined ? 'no line such as "- [ ] A task"' : 'no "userStories" or "tasks" list';
  throw new UsageError(
    `${file} has no tasks in a known format: it has ${lacks}. The formats are ${listOf(FORMAT_NAMES, FORMAT_NAMES.length)}.`,
  );
}
