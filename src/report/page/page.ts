import { basename } from 'node:path';
import { version } from '../../base/package.ts';
import { formatDuration, plural } from '../../base/text.ts';
import { GROUPINGS, type Grouping, MEASURES, type Measure, measuresFor, rowsBy } from '../../metrics/groups.ts';
import { workerMs } from '../../metrics/totals.ts';
import type { ProjectReport } from '../gather.ts';
import { type Html, html, percent, prose, sourceOf } from '../html.ts';
import { profileGraphs, roleGraph } from './graphs.ts';
import { steps, toReview } from './steps.ts';
import { roleHue, STYLE } from './style.ts';
import { timeline } from './timeline.ts';

/** How every report starts, so that one can be told from the user's own files. */
export const PAGE_START = '<!doctype html><!-- Pitwall report -->\n';

/** The page has no script and loads nothing, and its policy holds the browser to that. */
export function renderPage(report: ProjectReport): string {
  const { project, status, since, at } = report;
  const name = basename(project.dir);
  const review = toReview(report);
  const sections = Object.entries({
    Timeline: timeline(report),
    Figures: charts(report),
    Roles: [profileGraphs(report), roleGraph(report)],
    Steps: steps(report),
  }).filter(([, content]) => content);
  const page = html`<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name} · Pitwall report</title>
${STYLE}
</head>
<body>
<header>
  <p class="brand">Pitwall report</p>
  <nav>${sections.map(([title]) => html`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
  <h1>${name}</h1>
  <p class="lead">${since === undefined ? prose(status.reason) : html`What has landed since <code>${since}</code>.`}</p>
</header>
<main>
${review && html`<section id="review"><h2>To review</h2>${review}</section>`}
${headline(report)}
${sections.map(([title, content]) => html`<section id="${title.toLowerCase()}"><h2>${title}</h2>${content}</section>`)}
</main>
<footer>Written by Pitwall ${version()} on ${new Date(at).toString().slice(4, 33)}.</footer>
</body>
</html>
`;
  return PAGE_START + sourceOf(page);
}

function headline({ tally: { totals }, status, steps, leftOut, since }: ProjectReport): Html {
  const done = status.steps.filter((step) => step.status === 'done').length;
  const tiles = [
    since === undefined
      ? ['Steps done', String(done), `of ${status.steps.length} in the plan`]
      : ['Steps landed', String(steps.length + leftOut), `since ${since}`],
    ['First pass', MEASURES.firstPass.text(totals), 'landed at first try'],
    ['Worker time', formatDuration(workerMs(totals)), `${plural(totals.runs, 'run')}, ${totals.retries} repeated`],
    ['Gate time', formatDuration(totals.gateMs), `${plural(totals.gates, 'run')}, ${totals.flakyGates} flaky`],
    ['Cost', MEASURES.cost.text(totals), `${MEASURES.tokens.text(totals)} tokens`],
    ['Waiting', MEASURES.waiting.text(totals), 'for answers'],
  ];
  return html`<dl class="tiles">${tiles.map(
    ([title, figure, about]) =>
      html`<div class="panel"><dt>${title}</dt><dd>${figure}</dd><dd class="dim">${about}</dd></div>`,
  )}</dl>`;
}

const MOST_ROWS = 25;

/** For each grouping a table, whose cells are bars too. */
const charts = (report: ProjectReport): Html =>
  report.tally.totals.runs > 0 && GROUPINGS.map((grouping) => chart(report, grouping));

function chart(report: ProjectReport, grouping: Grouping): Html {
  const all = rowsBy(grouping, report.tally, report.files);
  if (all.length === 0) return undefined;
  const isCut = all.length > MOST_ROWS;
  const rows = isCut ? all.toSorted((a, b) => b.totals.ms - a.totals.ms).slice(0, MOST_ROWS) : all;
  const measures = measuresFor(grouping, rows);
  const fullAt = (measure: Measure) =>
    measure === MEASURES.firstPass ? 1 : Math.max(...rows.map(({ totals }) => measure.of(totals) ?? 0));
  const body = rows.map(({ name, label, totals }) => {
    const cells = measures.map((measure) => {
      const value = measure.of(totals);
      const bar = html`<span class="bar"><i style="width:${percent(value ? value / fullAt(measure) : 0)}"></i></span>`;
      return html`<td class="${!value && 'dim'}">${measure.text(totals)}${bar}</td>`;
    });
    return html`<tr class="${grouping === 'role' && roleHue(report, name)}"><th scope="row">${label}</th>${cells}</tr>`;
  });
  return html`<div class="panel"><table class="chart" id="by-${grouping}">
    <thead><tr>
      <th>By ${grouping}${isCut && `: the ${MOST_ROWS} longest of ${all.length}`}</th>
      ${measures.map(({ title }) => html`<th>${title}</th>`)}
    </tr></thead>
    <tbody>${body}</tbody>
  </table></div>`;
}
