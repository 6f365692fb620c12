// One look at all that is followed. It writes nothing to the forge, and to git only the commits that it fetches.

import type { Project } from '../base/project.ts';
import { clip, oneLine } from '../base/text.ts';
import { cardOf, type ProjectState } from '../policy/context.ts';
import { replyKey } from '../policy/forge/comments.ts';
import { wantsIssue } from '../policy/forge/issues.ts';
import type { BranchSight, CiCheck, PullRequest, Sight } from '../policy/forge/sight.ts';
import type { Destination, Pull } from '../policy/state/forge.ts';
import { lookAtBranch, placeComment } from './branch.ts';
import { type Author, type Forge, ForgeError } from './forge.ts';
import type { Connection } from './locate.ts';
import { keyIn } from './marker.ts';
import { bareText, visibleIssue, visibleText } from './untrusted.ts';

const MAX_COMMENT = 4000;
const STRANGER_POLLS = 15;

/** Since when each has been known to lack write access. A crowd would otherwise cost a request each at every poll. */
const strangers = new Map<string, number>();

export async function look(project: Project, files: ProjectState, connection: Connection): Promise<Sight> {
  const { forge } = connection;
  const { issues, pull } = files.state.forge;
  const mayWrite = writers(forge, files.config.poll * STRANGER_POLLS);
  const sight: Sight = { issues: [], checks: [], comments: [], commands: [], posted: new Map() };
  // Before the pull request, whose merge closes them.
  for (const { number, title } of issues)
    sight.issues.push(visibleIssue((await forge.issue(number)) ?? { number, title, body: '', isOpen: false }));
  if (wantsIssue(files)) sight.labelled = await nextLabelled(files, connection, mayWrite);
  if (!pull?.mayPush || pull.unmade) return sight;

  requireSamePlace(pull, connection);
  const request = pull.number === undefined ? await forge.findOpenPull(pull.branch) : await forge.pull(pull.number);
  sight.pull = request;
  if (request && request.state !== 'open') return sight;
  const branch = await lookAtBranch(project, files, connection, { ...pull, base: request?.base ?? pull.base });
  sight.branch = branch;
  if (!request) return sight;
  if (branch?.head) sight.checks = await checksOn(forge, request, branch.head, branch);

  const remarks = await forge.remarks(request);
  const me = remarks.length > 0 ? await forge.me() : undefined;
  const others = remarks.filter(({ author, text, at }) => {
    const key = author.login === me && keyIn(text);
    if (key) sight.posted.set(key, at);
    return !key;
  });
  const isTaken = (id: string) =>
    sight.posted.has(replyKey(id)) ||
    pull.posted.includes(replyKey(id)) ||
    pull.comments.some((each) => each.id === id && !each.waits);
  for (const remark of others) {
    const { id, author, asksForChange, url } = remark;
    if (/^\s*\/pitwall\b/i.test(remark.text)) {
      if (author.login === me) sight.commands.push({ ...remark, text: bareText(remark.text).trim() });
      continue;
    }
    if (!branch || !asksForChange || isTaken(id) || !(await mayWrite(author))) continue;
    const text = clip(visibleText(remark.text), MAX_COMMENT);
    if (!text) continue;
    const placed = await placeComment(project, branch, remark.place, (step) => cardOf(files.plan, step));
    sight.comments.push({ ...remark, ...placed, text, url: /^https?:[^\s<>]+$/.test(url ?? '') ? url : undefined });
  }
  return sight;
}

export async function destinationOf({ forge, target, source }: Connection, base?: string): Promise<Destination> {
  return { repository: target.label, source: source.label, base: base ?? (await forge.defaultBranch()) };
}

/** The user's yes was to one place. */
export function requireSamePlace(pull: Pull, { target, source }: Connection): void {
  if (pull.repository === target.label && pull.source === source.label) return;
  throw new ForgeError(
    `The remotes no longer lead to ${pull.source} and ${pull.repository}. \`pitwall pr\` asks anew.`,
  );
}

function writers(forge: Forge, doubtMs: number) {
  const known = new Set<string>();
  return async (author: Author): Promise<boolean> => {
    const { login } = author;
    if (known.has(login)) return true;
    if (!login || Date.now() < (strangers.get(login) ?? 0) + doubtMs) return false;
    if (await forge.mayWrite(author)) known.add(login);
    else strangers.set(login, Date.now());
    return known.has(login);
  };
}

async function nextLabelled(
  { state, config }: ProjectState,
  connection: Connection,
  mayWrite: (author: Author) => Promise<boolean>,
): Promise<Sight['labelled']> {
  const { forge } = connection;
  const label = config.issueLabel ?? '';
  const fresh = (await forge.labelled(label)).filter(({ number }) => !state.forge.issuesTaken.includes(number));
  for (const issue of fresh.sort((a, b) => a.number - b.number)) {
    const labeller = await forge.labeller(issue.number, label);
    if (labeller && (await mayWrite(labeller)))
      return { issue: visibleIssue(issue), destination: await destinationOf(connection) };
  }
  return undefined;
}

async function checksOn(forge: Forge, request: PullRequest, head: string, { fork, baseTip }: BranchSight) {
  const own = await forge.checks(head, request);
  const isRed = ({ result }: CiCheck) => result === 'failed';
  const onBase: CiCheck[] = [];
  if (own.some(isRed)) for (const commit of new Set([fork, baseTip])) onBase.push(...(await forge.checks(commit)));
  // Gitea's Actions put the event into a check's name.
  const jobOf = ({ name }: CiCheck) => name.replace(/ \((push|pull_request\w*)\)$/, '');
  const inherited = onBase.filter(isRed).map(jobOf);
  return own.map(
    (check): CiCheck => ({
      ...check,
      name: oneLine(bareText(check.name), 100),
      result: isRed(check) && inherited.includes(jobOf(check)) ? 'failed-on-base' : check.result,
    }),
  );
}
