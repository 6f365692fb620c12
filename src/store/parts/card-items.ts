import { basename } from 'node:path';
import { formatDuration } from '../../base/format.ts';
import { cut, fit, type Line, widest } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { dim, joined, type Text } from '../../base/styled/style.ts';
import { gatesToLand, isGreen } from '../../policy/gates.ts';
import { itemsOf } from '../../policy/items.ts';
import type { State } from '../state.ts';
import { gateResults, handoffsOf, runningGate } from './loop.ts';
import { MARK, type Mark } from './marks.ts';
import type { Subject } from './selection.ts';

/** The card's items and the project's gates, each with how far it is proved. */
export function itemLines(state: State, subject: Subject, narrow: boolean): Line[] {
  const { step, card, job } = subject;
  const results = gateResults(job);
  const proofs = handoffsOf(subject).flatMap(({ evidence }) => evidence);
  const running = runningGate(state, step.id)?.command;

  const gate = (commands: string[]): { mark: Mark; end?: Text } => {
    const own = results.filter(({ command }) => commands.includes(command));
    const odd = own.find(({ status }) => status !== 'green');
    if (running && commands.includes(running)) return { mark: 'live' };
    if (own.length === 0) return { mark: step.status === 'done' ? 'passed' : 'todo' };
    const end = joined([odd?.status, formatDuration(own.reduce((sum, { ms }) => sum + ms, 0))]);
    if (!own.every(isGreen)) return { mark: 'failed', end };
    return { mark: own.length < commands.length ? 'todo' : 'passed', end };
  };
  const proof = (id: string): { mark: Mark; end?: Text } => {
    const finding = job?.findings.find(({ ids }) => ids.includes(id));
    const ref = proofs.findLast((evidence) => evidence.id === id)?.ref;
    if (finding) return { mark: 'failed', end: finding.ref };
    if (ref || step.status === 'done') return { mark: 'passed', end: ref };
    return { mark: job?.runs.some(({ proves }) => proves.includes(id)) ? 'live' : 'todo' };
  };

  const items = itemsOf(card, job);
  const cardCommands = items.flatMap(({ commands }) => commands);
  const rows = [
    ...items.map(({ id, text, commands }) => ({
      name: id.startsWith(`${step.id}.`) ? id.slice(step.id.length + 1) : id,
      text: inline(text),
      ...(commands.length ? gate(commands) : proof(id)),
    })),
    ...(step.status === 'done' ? results.map(({ command }) => command) : gatesToLand(card, state.files.config))
      .filter((command) => !cardCommands.includes(command))
      .map((command) => ({ name: '$', text: inline(`\`${command}\``), ...gate([command]) })),
  ];
  const names = Math.min(12, widest(rows.map(({ name }) => name)));
  return rows.map(({ mark, name, text, end }) => ({
    lead: [MARK[mark], ' ', fit(dim(name), names), '  '],
    body: text,
    end: dim(narrow ? cut(typeof end === 'string' ? basename(end) : end, 14) : end),
  }));
}
