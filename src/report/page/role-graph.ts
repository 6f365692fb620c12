import { clip, plural } from '../../base/text.ts';
import { type Link, orderedLinks, type RolePart, roleEdges, rolesIn, WORDS } from '../../config/roles/relations.ts';
import type { Role } from '../../config/types.ts';
import type { Report } from '../gather.ts';
import { type Html, html } from '../html.ts';
import { roleHue } from './colours.ts';

interface RoleBox {
  role: Role;
  x: number;
  y: number;
}

const COLUMNS: [heading: string, parts: RolePart[]][] = [
  ['Before and beside', ['brief', 'adviser', 'helper']],
  ['Builders', ['builder']],
  ['Judges', ['judge']],
];

const [WIDTH, HEIGHT, ROW, GAP, MARGIN, TOP] = [140, 26, 38, 260, 64, 30];
const SWEEPS = 4;

/** Every role and relation, in the order of the work. Pointing at a role brings out its own lines. */
export function roleGraph(report: Report): Html {
  const { roles } = report.files.config;
  const links = orderedLinks(roleEdges(roles));
  const columns = COLUMNS.map(([, parts]) => parts.flatMap((part) => rolesIn(roles, part)));
  const height = Math.max(...columns.map(({ length }) => length)) * ROW;
  const places = placesOf(columns, links, height);
  const pitch = height / (columns[1]?.length ?? 1);
  const line = (link: Link) => lineOf(link, places.get(link.first), places.get(link.second), pitch);

  const boxes = [...places.values()].map(({ role: { name, title, when }, x, y }) => {
    const runs = report.tally.by.role.get(name)?.runs;
    const own = linksAt(name, links);
    const told = [when, runs && plural(runs, 'run'), ...own.map(sentenceOf)].filter(Boolean).join('\n');
    return html`<g class="node ${runs ? roleHue(report, name) : 'idle'}" data-role="${name}">
      <title>${told}</title><g class="own-links">${own.map(line)}</g>
      <rect x="${x}" y="${y - HEIGHT / 2}" width="${WIDTH}" height="${HEIGHT}" rx="6"/>
      <text x="${x + WIDTH / 2}" y="${y + 4.5}">${clip(title, 17)}</text>
    </g>`;
  });
  const width = leftOf(COLUMNS.length) - GAP + MARGIN;
  return html`<figure class="panel relations">
    <svg viewBox="0 0 ${width} ${TOP + height}" width="${width}" role="img" aria-label="${links.map(sentenceOf).join('. ')}.">
      ${COLUMNS.map(([heading], at) => html`<text class="heading" x="${leftOf(at) + WIDTH / 2}" y="14">${heading}</text>`)}
      <g class="links">${links.map(line)}</g>${boxes}
    </svg>
    <p class="legend">${Object.entries(WORDS).map(([type, [words]]) => html`<span><i class="${type}"></i>${words}</span>`)}</p>
    <p class="legend">A solid line is blocking. Roles in colour have run here. Point at a role for its relations.</p>
  </figure>`;
}

const linksAt = (role: string, links: Link[]): Link[] => links.filter(({ from, to }) => from === role || to === role);

const sentenceOf = ({ from, type, to }: Link): string => `${from} ${WORDS[type][0]} ${to}`;

const leftOf = (column: number): number => MARGIN + column * (WIDTH + GAP);

/** Each role moves to the mean height of those that it is tied to, so that few lines cross. */
function placesOf(columns: Role[][], links: Link[], height: number): Map<string, RoleBox> {
  const places = new Map<string, RoleBox>();
  const spread = (roles: Role[], column: number) => {
    for (const [at, role] of roles.entries())
      places.set(role.name, { role, x: leftOf(column), y: Math.round(TOP + ((at + 0.5) * height) / roles.length) });
  };
  const pull = ({ name }: Role) => {
    const tied = linksAt(name, links).map(({ from, to }) => (from === name ? to : from));
    const heights = [name, ...tied].flatMap((each) => places.get(each)?.y ?? []);
    return heights.reduce((sum, y) => sum + y, 0) / heights.length;
  };
  columns.forEach(spread);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [column, roles] of columns.entries()) {
      const sorted = roles.toSorted((a, b) => pull(a) - pull(b));
      spread(sorted, column);
    }
  }
  return places;
}

function lineOf(
  { type, blocking }: Link,
  first: RoleBox | undefined,
  second: RoleBox | undefined,
  pitch: number,
): Html {
  if (!first || !second) return undefined;
  const [left, right] = first.x <= second.x ? [first, second] : [second, first];
  const path = left.x === right.x ? loop(left, right) : curve(left, right, pitch);
  return html`<path class="${type}${blocking ? '' : ' optional'}" d="${path}"/>`;
}

/** A line that skips the builders, who are `pitch` apart, passes between two of them. */
function curve(left: RoleBox, right: RoleBox, pitch: number): string {
  const start = `M${left.x + WIDTH} ${left.y}`;
  const across = (x: number, from: number, to: number) => `C${x - GAP / 2} ${from} ${x - GAP / 2} ${to} ${x} ${to}`;
  if (right.x - left.x === WIDTH + GAP) return start + across(right.x, left.y, right.y);
  const gap = Math.round(TOP + Math.round(((left.y + right.y) / 2 - TOP) / pitch) * pitch);
  return `${start}${across(leftOf(1), left.y, gap)}h${WIDTH}${across(right.x, gap, right.y)}`;
}

/** Within a column, a line goes round by the outside. */
function loop(one: RoleBox, other: RoleBox): string {
  const [edge, out] = one.x === MARGIN ? [one.x, -1] : [one.x + WIDTH, 1];
  const far = edge + out * Math.round(Math.min(MARGIN, 20 + Math.abs(one.y - other.y) / 5));
  return `M${edge} ${one.y}C${far} ${one.y} ${far} ${other.y} ${edge} ${other.y}`;
}
