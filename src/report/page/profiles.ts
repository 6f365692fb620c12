import { clip, plural } from '../../base/text.ts';
import { AUTO } from '../../config/defaults.ts';
import type { Stage } from '../../config/types.ts';
import { rowsBy } from '../../metrics/groups.ts';
import type { Report } from '../gather.ts';
import { type Html, html } from '../html.ts';
import { roleHue } from './colours.ts';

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
export function profileGraphs(report: Report): Html {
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

function graph(report: Report, stages: Stage[]): Html {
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

function nodesOf(report: Report, stages: Stage[]): StageNode[] {
  const gates = { title: 'Gates', about: 'run by Pitwall', look: 'own' };
  const nodes = stages.flatMap(({ role, repairs, beside }): StageNode[] => {
    const { title = role, writes = 'nothing' } = report.files.config.roles.get(role) ?? {};
    return [
      { role, title, about: `writes ${writes}`, look: roleHue(report, role), beside },
      ...(repairs ? [gates] : []),
    ];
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
