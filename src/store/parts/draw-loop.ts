import { fit, measure } from '../../base/styled/lines.ts';
import { dim, joined, type Style, spaces, styled, type Text } from '../../base/styled/style.ts';
import { clamp } from '../panes/pane.ts';
import { LAND, type Station } from './loop.ts';
import { MARK, type Mark } from './marks.ts';

const START = 'Main ──▸ ';
const GAP = { least: 3, roomy: 6, most: 10 };
const WEIGHTS: Partial<Record<Mark, Style>> = { live: 'bold', todo: 'dim' };

/** Names over details, in the roomiest form that fits. Its two ends go first; what is still too long goes on below. */
export function drawLoop(all: readonly Station[], chosen: string | undefined, width: number): Text[] {
  const stations = widthOf(all, GAP.least) > width ? all.filter(({ id }) => id !== LAND) : all;
  const start = START.length + widthOf(stations, GAP.roomy) < width ? START : '';
  const gap = clamp(
    Math.floor((width - start.length - widthOf(stations, 0) - 2) / (stations.length - 1)),
    GAP.least,
    GAP.most,
  );
  const arrow = dim(` ${'─'.repeat(gap - GAP.least)}▸ `);
  const plus = dim('+'.padStart(Math.ceil(gap / 2)).padEnd(gap));

  return inRows(stations, width).flatMap((row) => {
    const details = row.map((station, index) => {
      const last = index === row.length - 1;
      const room = widthOf([station], 0) + (last ? width - start.length - widthOf(row, gap) : gap - 1);
      return fit(dim(detailOf(station, room)), room);
    });
    const names = row.map((station, index) => [index > 0 && (station.beside ? plus : arrow), nameOf(station, chosen)]);
    return [
      [dim(start), names],
      [spaces(start.length), joined(details, ' ')],
    ];
  });
}

const widthOf = (stations: readonly Station[], gap: number): number =>
  stations.reduce((sum, station) => sum + measure(nameOf(station)) + gap, -gap);

function inRows(stations: readonly Station[], width: number): Station[][] {
  const rows: Station[][] = [];
  for (const station of stations) {
    const row = rows.at(-1);
    if (row && widthOf([...row, station], GAP.least) <= width) row.push(station);
    else {
      // Those who work side by side stay on one row, if a row can hold them.
      const first = row?.findLastIndex(({ beside }) => !beside) ?? 0;
      const fits = row && widthOf([...row.slice(first), station], GAP.least) <= width;
      rows.push([...(station.beside && first > 0 && fits ? row.splice(first) : []), station]);
    }
  }
  return rows;
}

function nameOf({ id, mark, title }: Station, chosen?: string): Text {
  return [MARK[mark], ' ', styled(id === chosen ? 'inverse' : WEIGHTS[mark], title)];
}

/** Under the name rather than the mark, where there is room. */
function detailOf({ who, time }: Station, room: number): Text {
  const both = joined([who, time], ' ');
  const detail = measure(both) + 2 <= room ? both : (time ?? who);
  return [measure(detail) + 2 <= room && '  ', detail];
}
