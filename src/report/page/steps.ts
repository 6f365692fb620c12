import { formatDuration } from '../../base/format.ts';
import { capitalised, plural } from '../../base/text.ts';
import { costOf } from '../../metrics/totals.ts';
import { isGreen } from '../../policy/gates/results.ts';
import { describeSetAside } from '../../policy/runs/set-aside.ts';
import type { Report } from '../gather.ts';
import { type Html, html, prose } from '../html.ts';
import { describeProof, type StepReport, whyUnproved } from '../step.ts';
import { changeOf, diff } from './diff.ts';

const OPEN_UP_TO = 3;

export const stepAnchor = (index: number): string => `step-${index + 1}`;

export function steps(report: Report): Html {
  const { leftOut, steps } = report;
  if (steps.length === 0) return undefined;
  const shown = steps.map(
    (step, at) => html`<details class="panel step" ${steps.length <= OPEN_UP_TO && 'open'}>
      ${summary(step)}<div id="${stepAnchor(at)}">${body(step)}</div>
    </details>`,
  );
  const earlier = `The figures also count ${plural(leftOut, 'earlier step')} that this page has no room for.`;
  return [leftOut > 0 && html`<p class="dim">${earlier}</p>`, shown];
}

function summary({ card, status, profile, totals, changes }: StepReport): Html {
  const spent = totals.runs > 0 ? [plural(totals.runs, 'run'), formatDuration(totals.ms), costOf(totals, '')] : [];
  return html`<summary>
    <h3><span class="dim">${card.id}</span> ${prose(card.title)}</h3>
    <span class="dim">${[profile, ...spent].filter(Boolean).join(' · ')}</span>
    ${changeOf(changes.flatMap(({ files = [] }) => files))}
    <span class="badge ${status}">${status}</span>
  </summary>`;
}

function body(step: StepReport): Html {
  const { questions, changes } = step;
  const { items, passes, gates, failures, setAside } = step.history;
  const unproved = whyUnproved(step);
  const part = (title: string, rows: Html[]) =>
    rows.length > 0 && html`<h4>${title}</h4><table class="facts">${rows}</table>`;
  const row = (lead: Html, ...cells: Html[]) =>
    html`<tr><th scope="row">${lead}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  const evidence = items.map(({ id, text, proof }) =>
    row(
      html`<span class="${proof ? 'good' : 'dim'}">${proof ? '✓' : '○'}</span> ${id}`,
      prose(text),
      proof ? proofCell(describeProof(proof)) : !unproved && html`<span class="dim">Not proved yet.</span>`,
    ),
  );
  return [
    unproved && html`<p class="dim">${unproved}</p>`,
    part(
      'Open questions',
      questions.map(({ id, text }) => row(id, html`<pre>${text}</pre>`)),
    ),
    part('Evidence', evidence),
    part(
      'Verdicts',
      passes.map(({ title, word, summary }) =>
        row(title, html`<span class="good">${capitalised(word)}.</span> ${prose(summary)}`),
      ),
    ),
    part(
      'Gates',
      gates.map((gate) =>
        row(
          html`<span class="${isGreen(gate) ? 'good' : 'bad'}">${gate.status}</span>`,
          html`<code>${gate.command}</code> <span class="dim">${formatDuration(gate.ms)}</span>`,
        ),
      ),
    ),
    part(
      'Earlier attempts',
      failures.map(({ why, observed }, at) =>
        row(at + 1, html`${prose(capitalised(why))}.${observed && html`<pre>${observed}</pre>`}`),
      ),
    ),
    part(
      'Set aside, and not landed',
      setAside.map((entry) => row(entry.title, describeSetAside([entry]).join())),
    ),
    changes.map(diff),
  ];
}

const proofCell = ({ by, ref, note }: ReturnType<typeof describeProof>): Html =>
  html`<b>${by}</b> ${ref && html`<code>${ref}</code>`} <span class="dim">${prose(note)}</span>`;
