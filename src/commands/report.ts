import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import { gatherReport } from '../report/gather.ts';
import { openPage } from '../report/open-page.ts';
import { PAGE_START, pageOf } from '../report/page/page.ts';

/** `out` is an absolute path. Without it, the page goes among the logs. */
export async function writeReport(
  project: Project,
  { out, since, open }: { out?: string; since?: string; open?: boolean },
): Promise<{ path: string }> {
  if (out) requirePlaceForPage(out);
  const report = await gatherReport(project, since);
  if (!out) makeEvidenceDir(project);
  const path = out ?? join(project.evidenceDir, 'report.html');
  writeAtomic(path, pageOf(report));
  if (open && !(await openPage(path))) throw new Error(`No browser could be started. The page is ${path}`);
  return { path };
}

function requirePlaceForPage(path: string): void {
  if (!existsSync(dirname(path))) throw new UsageError(`There is no folder ${dirname(path)}. Make it first.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) throw new UsageError(`${path} is not a file. Give --out a file's name, such as report.html.`);
  if (stats.size === 0 || readFileSync(path, 'utf8').startsWith(PAGE_START.trim())) return;
  throw new UsageError(`${path} is no report of Pitwall's, and is left as it is. Give --out another name.`);
}
