// A pull request's title and text. Pitwall's two parts stand between hidden markers, and all else is left as it is.

import type { Project } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { askGit, fields } from '../lanes/git/git.ts';
import { forgeText } from '../memory/markdown/for-forge.ts';
import { joinParagraphs } from '../memory/markdown/write.ts';
import { goalOfCards } from '../policy/entries.ts';
import { gatherReport, type ProjectReport } from './gather.ts';
import { markdownParts } from './markdown.ts';

export type Parts = Record<'summary' | 'evidence', string>;

// GitHub takes 65,536 characters, and counts some of them more than once.
const MAX_BYTES = 63_000;
const CUT = '\n\nThere is no room for more. `pitwall report` has it all.';

const HEADINGS: Record<keyof Parts, RegExp> = {
  summary: /summary|descri|what|change|overview|motivation|why/i,
  evidence: /test|verif|evidence|validat/i,
};

const TEMPLATE =
  /^(?:(?:\.github|\.gitea|\.forgejo|docs)\/)?pull_request_template(?:\.md|\.txt)?$|^\.gitlab\/merge_request_templates\/default\.md$/i;

/** Of the steps that have landed since `fork`. */
export async function describePull(project: Project, fork: string) {
  const report = await gatherReport(project, fork);
  const issues = report.files.state.forge.issues.filter(({ cards }) => cards.length > 0);
  const goal = redact(issues[0]?.title ?? goalOf(report));
  const { summary, evidence } = markdownParts(report);
  const closes = issues.map(({ number }) => `Closes #${number}.`).join(' ');
  const lead = joinParagraphs([`**Goal:** ${forgeText(goal)}`, closes, summary]);
  const own = report.steps.map(({ card }) => card.id);
  const done = report.files.plan.cards.filter(({ status }) => status === 'done').map(({ id }) => id);
  const earlier = report.leftOut > 0 ? [] : done.filter((id) => !own.includes(id));
  return { title: oneLine(goal, 200), parts: { summary: lead, evidence }, earlier };
}

function goalOf({ files, steps }: ProjectReport): string {
  const ids = steps.map(({ card }) => card.id);
  const goal = goalOfCards(files, ids);
  const first = steps[0]?.card.title ?? files.state.forge.pull?.branch ?? 'Changes';
  return goal ?? (steps.length > 1 ? `${first}, and ${steps.length - 1} more` : first);
}

/** From the base, where no worker has written it. */
export async function templateAt({ root }: Project, commit: string): Promise<string> {
  const folders = ['.', '.github/', '.gitea/', '.forgejo/', 'docs/', '.gitlab/merge_request_templates/'];
  const paths = fields((await askGit(root, ['ls-tree', '-z', '--name-only', commit, '--', ...folders])) ?? '');
  const path = paths.find((each) => TEMPLATE.test(each));
  const text = (path && (await askGit(root, ['cat-file', 'blob', `${commit}:${path}`]))) || '';
  return cut(text.replace(/^---\r?\n[\s\S]*?\n---\r?\n/, ''), MAX_BYTES / 2);
}

/** A part goes where it was, or else under the template's heading for it, or else at the end. */
export function withDescription(body: string, parts: Parts): string {
  const names = ['summary', 'evidence'] as const;
  const place = (text: string, name: keyof Parts, part: string) =>
    text.replace(regionOf(name), () => region(name, part));
  let text = names.reduce(withRegion, body.replaceAll('\r\n', '\n'));
  text = names.reduce((emptied, name) => place(emptied, name, ''), text);
  for (const name of names) {
    const room = MAX_BYTES - Buffer.byteLength(text) - (name === 'summary' ? CUT.length : 0);
    text = place(text, name, cut(parts[name], room));
  }
  return text;
}

const region = (name: string, text: string): string =>
  `<!-- pitwall:${name} -->\n\n${text}\n\n<!-- /pitwall:${name} -->`;

const regionOf = (name: string): RegExp =>
  new RegExp(`^<!-- pitwall:${name} -->$[^]*?^<!-- /pitwall:${name} -->$`, 'm');

function withRegion(text: string, name: keyof Parts): string {
  if (regionOf(name).test(text)) return text;
  // A heading in a comment, in code or in the other part is none of the template's.
  const headings = text.matchAll(
    /^<!-- pitwall:[\s\S]*?^<!-- \/pitwall:|<!--[\s\S]*?-->|^```[\s\S]*?^```|^#{1,6} (.*)$/gm,
  );
  const isFor = (title = '') =>
    HEADINGS[name].test(title) &&
    !/type of|checklist/i.test(title) &&
    (name === 'evidence' || !HEADINGS.evidence.test(title));
  const heading = [...headings].find(([, title]) => isFor(title));
  const at = heading ? heading.index + heading[0].length : text.length;
  return joinParagraphs([text.slice(0, at).trimEnd(), region(name, ''), text.slice(at).trim()]);
}

/** At the end of a line. */
function cut(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const kept = Buffer.from(text)
    .subarray(0, Math.max(0, bytes - CUT.length))
    .toString();
  return bytes < CUT.length ? '' : `${kept.slice(0, Math.max(0, kept.lastIndexOf('\n')))}${CUT}`;
}
