// The roles as pictures: each profile, and the relations between them all.

import { clip, plural } from '../../base/text.ts';
import { AUTO } from '../../config/defaults.ts';
import { type Link, orderedLinks, type RolePart, roleEdges, rolesIn, WORDS } from '../../config/roles/relations.ts';
import type { Role, Stage } from '../../config/types.ts';
import { rowsBy } from '../../metrics/groups.ts';
import type { ProjectReport } from '../gather.ts';
import { type Html, html } from '../html.ts';
import { roleHue } from './style.ts';

interface StageNode {
  role?: string;
  title: string;
  about: string;
  look: string;
  /** It runs side by side with the node before it. */
  beside?: boolean;
}

/** A way back, from one node to the same or an earlier one. */
interface Return {
  from: number;
  to: number;
  word: string;
}

const [WIDTH, HEIGHT, GAP, RISE, MARGIN] = [128, 48, 30, 22, 4];

/** Each profile as a graph of its roles. Those that no step has used are folded away. */
export function profileGraphs(report: ProjectReport): Html {
  const { profile: usual } = report.files.config;
  // The stages of `auto` are made for each step, from the role graph.
  const profiles = [...report.files.config.profiles].filter(([name]) => name !== AUTO);
  const used = new Map(rowsBy('profile', report.tally, report.files).map(({ name, totals }) => [name, totals]));
  const figure = ([name, stages]: [string, Stage[]]) => {
    const landed = used.get(name)?.landings;
    return html`<figure class="panel" data-profile="${name}">
      <figcaption><b>${name}</b> <span class="dim">${landed ? plural(landed, 'landing') : ''}</span></figcaption>
      ${graph(report, stages)}
    </figure>`;
  };
  const others = profiles.filter(([name]) => !used.has(name) && name !== usual);
  return [
    profiles.filter(([name]) => used.has(name) || name === usual).map(figure),
    others.length > 0 &&
      html`<details class="more"><summary>${plural(others.length, 'other profile')}</summary>${others.map(figure)}</details>`,
  ];
}

function graph(report: ProjectReport, stages: Stage[]): Html {
  const nodes = nodesOf(report, stages);
  const returns = returnsOf(nodes, stages);
  const top = MARGIN + (returns.length + 0.5) * RISE;
  const left = (at: number) => MARGIN + at * (WIDTH + GAP);
  const [width, height] = [left(nodes.length) - GAP + MARGIN, top + HEIGHT + MARGIN];

  const boxes = nodes.map(
    ({ title, about, look, beside }, at) => html`<g class="node ${look}" transform="translate(${left(at)} ${top})">
      <rect width="${WIDTH}" height="${HEIGHT}" rx="${look === 'end' ? HEIGHT / 2 : 8}"/>
      <text x="${WIDTH / 2}" y="21">${clip(title, 17)}</text>
      <text x="${WIDTH / 2}" y="37" class="about">${about}</text>
      ${beside && html`<path class="line" d="M${-GAP / 2 - 3} 14v20m6 0v-20"/>`}
      ${at > 0 && !beside && html`<path class="line" d="M${-GAP} ${HEIGHT / 2}H-6"/><path class="head" d="M0 ${HEIGHT / 2}l-7 -4v8z"/>`}
    </g>`,
  );
  // A longer way runs above a shorter one and comes down to the left of it, so that the two do not cross.
  const arcs = returns.map(({ from, to, word }, level) => {
    const shorter = returns.slice(0, level);
    // It leaves to the left of the ways that come in.
    const isTarget = from !== to && returns.some((each) => each.to === from);
    const start =
      left(from) + WIDTH * (isTarget ? 0.1 : 0.7) + shorter.filter((each) => each.from === from).length * 12;
    const end = left(to) + WIDTH * 0.55 - shorter.filter((each) => each.to === to).length * 12;
    const y = top - (level + 1) * RISE;
    return html`<g class="return ${word}">
      <path class="line" d="M${start} ${top}V${y + 6}q0 -6 -6 -6H${end + 6}q-6 0 -6 6V${top - 6}"/>
      <path class="head" d="M${end} ${top}l-4 -7h8z"/>
      <text x="${start - 8}" y="${y - 4}">${word}</text>
    </g>`;
  });
  const joinerOf = ({ beside }: StageNode) => (beside ? ' beside ' : ', then ');
  const words = [
    nodes.map((node, at) => (at === 0 ? '' : joinerOf(node)) + node.title).join(''),
    ...returns.map(({ from, to, word }) => `On ${word}, ${nodes[from]?.title} to ${nodes[to]?.title}`),
  ].join('. ');
  return html`<svg viewBox="0 0 ${width} ${height}" width="${width}" role="img" aria-label="${words}.">${arcs}${boxes}</svg>`;
}

function nodesOf(report: ProjectReport, stages: Stage[]): StageNode[] {
  const gates = { title: 'Gates', about: 'run by Pitwall', look: 'own' };
  const nodes = stages.flatMap(({ role, repairs, beside }): StageNode[] => {
    const { title = role, writes = 'nothing' } = report.files.config.roles.get(role) ?? {};
    const node = { role, title, about: `writes ${writes}`, look: roleHue(report, role), beside };
    return repairs ? [node, gates] : [node];
  });
  return [...nodes, { title: 'Land', about: 'one commit', look: 'end' }];
}

/** The shortest first. */
function returnsOf(nodes: StageNode[], stages: Stage[]): Return[] {
  const placeOf = (role: string) => nodes.findIndex((node) => node.role === role);
  const returns = stages.flatMap((stage): Return[] => {
    const from = placeOf(stage.role);
    const verdicts = (['revise', 'block'] as const).flatMap((word) => {
      const target = stage[word];
      return target ? { from, to: placeOf(target), word } : [];
    });
    return [...(stage.repairs ? [{ from: from + 1, to: from, word: 'red' }] : []), ...verdicts];
  });
  return returns.sort((a, b) => a.from - a.to - (b.from - b.to));
}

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

const [BOX_WIDTH, BOX_HEIGHT, ROW, GUTTER, SIDE, TOP] = [140, 26, 38, 260, 64, 30];
const SWEEPS = 4;

/** Every role and relation, in the order of the work. Pointing at a role brings out its own lines. */
export function roleGraph(report: ProjectReport): Html {
  const { roles } = report.files.config;
  const links = orderedLinks(roleEdges(roles));
  const columns = COLUMNS.map(([, parts]) => parts.flatMap((part) => rolesIn(roles, part)));
  const height = Math.max(...columns.map(({ length }) => length)) * ROW;
  const places = placesOf(columns, links, height);
  const pitch = height / (columns[1]?.length ?? 1);
  const line = (link: Link) => lineOf(link, pitch, places.get(link.first), places.get(link.second));

  const boxes = [...places.values()].map(({ role: { name, title, when }, x, y }) => {
    const runs = report.tally.by.role.get(name)?.runs;
    const own = linksAt(name, links);
    const told = [when, runs && plural(runs, 'run'), ...own.map(sentenceOf)].filter(Boolean).join('\n');
    return html`<g class="node ${runs ? roleHue(report, name) : 'idle'}" data-role="${name}">
      <title>${told}</title><g class="own-links">${own.map(line)}</g>
      <rect x="${x}" y="${y - BOX_HEIGHT / 2}" width="${BOX_WIDTH}" height="${BOX_HEIGHT}" rx="6"/>
      <text x="${x + BOX_WIDTH / 2}" y="${y + 4.5}">${clip(title, 17)}</text>
    </g>`;
  });
  const width = leftOf(COLUMNS.length) - GUTTER + SIDE;
  return html`<figure class="panel relations">
    <svg viewBox="0 0 ${width} ${TOP + height}" width="${width}" role="img" aria-label="${links.map(sentenceOf).join('. ')}.">
      ${COLUMNS.map(([heading], at) => html`<text class="heading" x="${leftOf(at) + BOX_WIDTH / 2}" y="14">${heading}</text>`)}
      <g class="links">${links.map(line)}</g>${boxes}
    </svg>
    <p class="legend">${Object.entries(WORDS).map(([type, [words]]) => html`<span><i class="${type}"></i>${words}</span>`)}</p>
    <p class="legend">A solid line is blocking. Roles in colour have run here. Point at a role for its relations.</p>
  </figure>`;
}

const linksAt = (role: string, links: Link[]): Link[] => links.filter(({ from, to }) => from === role || to === role);

const sentenceOf = ({ from, type, to }: Link): string => `${from} ${WORDS[type][0]} ${to}`;

const leftOf = (column: number): number => SIDE + column * (BOX_WIDTH + GUTTER);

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

function lineOf({ type, blocking }: Link, pitch: number, first?: RoleBox, second?: RoleBox): Html {
  if (!first || !second) return undefined;
  const [left, right] = first.x <= second.x ? [first, second] : [second, first];
  const path = left.x === right.x ? loop(left, right) : curve(left, right, pitch);
  return html`<path class="${type}${blocking ? '' : ' optional'}" d="${path}"/>`;
}

/** A line that skips the builders, who are `pitch` apart, passes between two of them. */
function curve(left: RoleBox, right: RoleBox, pitch: number): string {
  const start = `M${left.x + BOX_WIDTH} ${left.y}`;
  const across = (x: number, from: number, to: number) =>
    `C${x - GUTTER / 2} ${from} ${x - GUTTER / 2} ${to} ${x} ${to}`;
  if (right.x - left.x === BOX_WIDTH + GUTTER) return start + across(right.x, left.y, right.y);
  const gap = Math.round(TOP + Math.round(((left.y + right.y) / 2 - TOP) / pitch) * pitch);
  return `${start}${across(leftOf(1), left.y, gap)}h${BOX_WIDTH}${across(right.x, gap, right.y)}`;
}

/** Within a column, a line goes round by the outside. */
function loop(one: RoleBox, other: RoleBox): string {
  const [edge, out] = one.x === SIDE ? [one.x, -1] : [one.x + BOX_WIDTH, 1];
  const far = edge + out * Math.round(Math.min(SIDE, 20 + Math.abs(one.y - other.y) / 5));
  return `M${edge} ${one.y}C${far} ${one.y} ${far} ${other.y} ${edge} ${other.y}`;
}
