import { GROUPINGS, type Grouping, rowsBy } from '../../metrics/groups.ts';
import { MEASURES, type Measure, measuresFor } from '../../metrics/measures.ts';
import type { Report } from '../gather.ts';
import { type Html, html, percent } from '../html.ts';
import { roleHue } from './colours.ts';

const MOST_ROWS = 25;

/** For each grouping a table, whose cells are bars too. */
export const charts = (report: Report): Html =>
  report.tally.totals.runs > 0 && GROUPINGS.map((grouping) => chart(report, grouping));

function chart(report: Report, grouping: Grouping): Html {
  const all = rowsBy(grouping, report.tally, report.files);
  if (all.length === 0) return undefined;
  const isCut = all.length > MOST_ROWS;
  const rows = isCut ? all.toSorted((a, b) => b.totals.ms - a.totals.ms).slice(0, MOST_ROWS) : all;
  const measures = measuresFor(grouping);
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
