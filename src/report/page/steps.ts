import { capitalised, formatDuration, listOf, plural } from '../../base/text.ts';
import { describeSlot } from '../../config/models.ts';
import { describeRacer, type RaceHistory } from '../../history/race.ts';
import type { ItemProof } from '../../history/step.ts';
import { costOf } from '../../metrics/totals.ts';
import { isGreen } from '../../policy/gates/results.ts';
import { countToReview } from '../../policy/review/describe.ts';
import { describeSetAside } from '../../policy/runs/set-aside.ts';
import { type ProjectReport, type StepReport, whyUnproved } from '../gather.ts';
import { type Html, html, prose } from '../html.ts';
import { changeOf, drawChange } from './diffs.ts';

const OPEN_UP_TO = 3;

export const stepAnchor = (index: number): string => `step-${index + 1}`;

/** The steps that the user has yet to review, with what most needs an eye first. */
export function toReview({ review, steps }: ProjectReport): Html {
  if (review.length === 0) return undefined;
  const rows = review
    .filter(({ reasons }) => reasons.length > 0)
    .map(({ id, title, reasons }) => {
      const at = steps.findIndex(({ card }) => card.id === id);
      const name = at < 0 ? prose(title) : html`<a href="#${stepAnchor(at)}">${prose(title)}</a>`;
      const why = reasons.map(({ text }) => html`<div>${prose(text)}</div>`);
      return html`<tr><th scope="row">${id}</th><td>${name}</td><td>${why}</td></tr>`;
    });
  const rest = review.slice(rows.length).map(({ id }) => id);
  return html`<div class="panel review">
    <p>${countToReview(review)}.</p>
    ${rows.length > 0 && html`<table class="facts">${rows}</table>`}
    ${rest.length > 0 && html`<p class="dim">Nothing stands out in ${listOf(rest, 30)}.</p>`}
  </div>`;
}

export function steps(report: ProjectReport): Html {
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
  const { questions, changes, rivals } = step;
  const { items, passes, gates, failures, setAside, doubts, earlier, strength } = step.history;
  const unproved = whyUnproved(step);
  const parts: Record<string, Html[][]> = {
    'Open questions': questions.map(({ id, text }) => [id, html`<pre>${text}</pre>`]),
    Doubts: doubts.map(({ title, text }) => [title, prose(text)]),
    Race: raceRows(step.history.race),
    Evidence: items.map(({ id, text, proof }) => [
      html`<span class="${proof ? 'good' : 'dim'}">${proof ? '✓' : '○'}</span> ${id}`,
      prose(text),
      proof ? proofCell(proof) : !unproved && html`<span class="dim">Not proved yet.</span>`,
    ]),
    Verdicts: passes.map(({ title, word, summary }) => [
      title,
      html`<span class="good">${capitalised(word)}.</span> ${prose(summary)}`,
    ]),
    Gates: gates.map((gate) => [
      html`<span class="${isGreen(gate) ? 'good' : 'bad'}">${gate.status}</span>`,
      html`<code>${gate.command}</code> <span class="dim">${formatDuration(gate.ms)}</span>`,
    ]),
    'What the tests notice': [
      ...strength.summary.map((sentence) => ['', prose(sentence)]),
      ...strength.survivors.map(({ path, line, text }) => [html`<code>${path}:${line}</code>`, prose(text)]),
    ],
    'Said by earlier runs': earlier.map(({ title, summary }) => [title, prose(summary)]),
    'Earlier attempts': failures.map(({ why, observed }, at) => [
      at + 1,
      html`${prose(capitalised(why))}.${observed && html`<pre>${observed}</pre>`}`,
    ]),
    'Set aside, and not landed': setAside.map((entry) => [entry.title, describeSetAside([entry]).join()]),
  };
  return [
    unproved && html`<p class="dim">${unproved}</p>`,
    Object.entries(parts).map(factTable),
    [...changes, ...rivals].map(drawChange),
  ];
}

function raceRows(race: RaceHistory | undefined): Html[][] {
  const rows = (race?.racers ?? []).map((racer) => [
    html`<span class="${racer.number === race?.winner && 'good'}">Racer ${racer.number}</span>`,
    html`<b>${racer.slot && describeSlot(racer.slot)}</b> ${prose(describeRacer(racer))} <span class="dim">${prose(racer.summary ?? '')}</span>`,
  ]);
  return race?.outcome ? [['Outcome', prose(race.outcome)], ...rows] : rows;
}

function factTable([title, rows]: [string, Html[][]]): Html {
  const row = ([lead, ...cells]: Html[]) =>
    html`<tr><th scope="row">${lead}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return rows.length > 0 && html`<h4>${title}</h4><table class="facts">${rows.map(row)}</table>`;
}

const proofCell = ({ by, ref, note }: NonNullable<ItemProof['proof']>): Html =>
  html`<b>${by}</b> ${ref && html`<code>${ref}</code>`} <span class="dim">${prose(note)}</span>`;
