import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { type Capabilities, type Capability, scanCapabilities } from '../capabilities/scan.ts';
import { noteAsTold, suggestFor } from '../capabilities/suggest.ts';
import type { Config } from '../config/types.ts';
import type { Diagnosis } from './diagnosis.ts';

const MOST_NAMES = 30;

/** With `remembers`, the engine tells of later suggestions. */
export async function checkCapabilities(project: Project, config: Config, remembers: boolean): Promise<Diagnosis[]> {
  const harnesses = await scanCapabilities(project, config);
  const advice = await suggestFor(project, harnesses);
  if (remembers) noteAsTold(project, advice);
  const ideas = advice.map(({ text }): Diagnosis => ({ level: 'idea', subject: 'suggestion', text }));
  return [...harnesses.flatMap(describeHarness), ...ideas];
}

function describeHarness({ harness, tools, skills, servers, unreadable }: Capabilities): Diagnosis[] {
  const listing = (what: string, text: string): Diagnosis => ({ level: 'fact', subject: `${harness} ${what}`, text });
  const fix = 'Check its syntax and permissions. What it holds is not listed here.';
  return [
    listing('tools', tools.join(', ')),
    listing('skills', listCapabilities(skills)),
    listing('MCP servers', listCapabilities(servers)),
    ...unreadable.map(
      (path): Diagnosis => ({ level: 'warning', subject: harness, text: `${path} cannot be read.`, fix }),
    ),
  ];
}

/** Those that workers get, then the others with the reason. */
function listCapabilities(all: Capability[]): string {
  const reasons = new Set([undefined, ...all.map(({ unused }) => unused)]);
  const groups = [...reasons].map((reason) => {
    const group = all.filter(({ unused }) => unused === reason).map(({ name }) => name);
    const names = listOf(group, MOST_NAMES);
    return names && reason ? `${names} (${reason})` : names;
  });
  return groups.filter(Boolean).join('; ') || 'none';
}
