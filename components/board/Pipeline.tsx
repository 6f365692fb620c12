import { Box, Text, useIsScreenReaderEnabled } from 'ink';
import { measure } from '../../src/base/styled/lines.ts';
import { dim, joined, type Styled } from '../../src/base/styled/style.ts';
import { LAND, type Station, stationsOf } from '../../src/store/selectors/pipeline.ts';
import type { StepDetails } from '../../src/store/selectors/steps.ts';
import { clamp, useDashboard, useSize } from '../hooks/index.ts';
import { elapsed, MARK, SafeText } from '../ui/index.ts';

const START = 'Main ──▸ ';
const GAP = { least: 3, roomy: 6, most: 10 };

/** A step's loop, in the roomiest form that fits. Its two ends go first; what is still too long goes on below. */
export function Pipeline({ subject, role }: { subject: StepDetails; role?: string }) {
  const chosen = useDashboard(({ station }) => role ?? station);
  const { width } = useSize();
  const all = useDashboard((state) => stationsOf(state, subject));
  const isSpoken = useIsScreenReaderEnabled();
  if (isSpoken) {
    const tell = ({ id, mark, title, who }: Station) =>
      joined([id === chosen && 'selected:', MARK[mark], title, who], ' ');
    return <SafeText>Loop: {joined(all.map(tell), '; ')}</SafeText>;
  }

  const stations = widthOf(all, GAP.least) > width ? all.filter(({ id }) => id !== LAND) : all;
  const start = START.length + widthOf(stations, GAP.roomy) < width ? START : '';
  const spare = width - start.length - widthOf(stations, 0) - 2;
  const gap = clamp(Math.floor(spare / (stations.length - 1)), GAP.least, GAP.most);
  const [plus, arrow] = ['+'.padStart(Math.ceil(gap / 2)), ` ${'─'.repeat(gap - GAP.least)}▸`];

  return inRows(stations, width).map((row) => (
    <Box key={row[0]?.id} height={2} flexShrink={0}>
      <Text dimColor>{start}</Text>
      {row.map((station, index) => {
        const next = row[index + 1];
        const room = widthOf([station], 0) + (next ? gap : width - start.length - widthOf(row, gap));
        return (
          <Box key={station.id} flexDirection="column" width={room} flexShrink={0}>
            <Box>
              <Name station={station} isChosen={station.id === chosen} />
              {next && <Text dimColor>{next.beside ? plus : arrow}</Text>}
            </Box>
            <StationDetail station={station} width={next ? room - 1 : room} />
          </Box>
        );
      })}
    </Box>
  ));
}

function Name({ station: { mark, title }, isChosen }: { station: Station; isChosen: boolean }) {
  return (
    <Box columnGap={1}>
      <SafeText>{MARK[mark]}</SafeText>
      <SafeText inverse={isChosen} bold={!isChosen && mark === 'live'} dimColor={!isChosen && mark === 'todo'}>
        {title}
      </SafeText>
    </Box>
  );
}

/** Under the name rather than the mark, where there is room. */
function StationDetail({ station: { who, ms }, width }: { station: Station; width: number }) {
  const time = ms === undefined ? undefined : elapsed(ms);
  const fits = (text: Styled) => measure(text) + 2 <= width;
  const both = joined([who, time], ' ');
  const detail = fits(both) ? both : (time ?? who);
  return <SafeText width={width}>{dim([fits(detail) && '  ', detail])}</SafeText>;
}

/** Each has a mark and a space before its title. */
const widthOf = (stations: readonly Station[], gap: number): number =>
  stations.reduce((sum, { title }) => sum + 2 + measure(title) + gap, -gap);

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
