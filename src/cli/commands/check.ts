import { describeProblem, UsageError } from '../../base/errors.ts';
import { oneLine, plural } from '../../base/text.ts';
import { table } from '../../commands/pages/layout.ts';
import type { Config, Convention } from '../../config/types.ts';
import { readDecisions } from '../../memory/decisions.ts';
import type { Card } from '../../memory/plan.ts';
import { titleOf } from '../../policy/context.ts';
import { castFor } from '../../policy/runs/cast.ts';
import { proverOf } from '../../policy/stages/items.ts';
import { profileOf } from '../../policy/stages/profile.ts';
import { NO_CARDS } from '../../policy/status.ts';
import { readFiles } from '../../project/files.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';
import { json } from '../json.ts';

export const checkCommand = defineCommand({
  summary: 'Show how the files were read',
  details: 'It lists each card, each gate, and the lines that look meant as one.',
  flags: { '--json': 'print JSON' },
  examples: ['check'],
  page: 'cards.md',
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const { plan, config } = readFiles(project);
    const decisions = readDecisions(project).map(({ id, title, kind, status, steps }) => ({
      id,
      title,
      kind,
      status,
      steps,
    }));
    const cards = plan.cards.map((card) => readingOf(card, config));
    const { setup = null, gates, landGates, services, conventions } = config;
    if (flags.json)
      io.out(json({ setup, gates, landGates, services, conventions, cards, decisions, warnings: plan.warnings }, 2));
    else {
      const listed = (commands: string[]) => commands.map((command) => `\`${oneLine(command)}\``).join(', ') || 'none';
      const settings = table([
        ['Setup', listed(setup ? [setup] : [])],
        ['Gates', listed(gates)],
        ['Before landing', listed(landGates)],
        ...services.map(({ name, command }) => ['Service', `${name}: ${listed([command])}`]),
        ...conventions.map((convention) => ['Convention', `${oneLine(convention.rule, 60)} (${checksOf(convention)})`]),
      ]);
      const totals = [
        plural(cards.length, 'card'),
        plural(decisions.length, 'decision'),
        plural(plan.warnings.length, 'warning'),
      ];
      io.out([settings, ...cards.map((card) => describe(card, config)), `${totals.join(', ')}.`].join('\n\n'));
      for (const warning of plan.warnings) io.out(`Warning: ${describeProblem(warning)}`);
    }
    if (cards.length === 0) throw new UsageError(NO_CARDS);
  },
});

function checksOf({ neverRun, neverAdd, neverChange }: Convention): string {
  const checks = Object.entries({ run: neverRun, add: neverAdd, change: neverChange }).filter(
    ([, names]) => names.length,
  );
  return oneLine(checks.map(([verb, names]) => `never ${verb} ${names.join(', ')}`).join('; ')) || 'told, not checked';
}

function readingOf(card: Card, config: Config) {
  const { id, title, status, risk, dependsOn, targets, unread } = card;
  const chosen = card.profile?.name ?? config.profile;
  const known = config.profiles.has(chosen);
  const profile = profileOf(config, card);
  const items = card.items.map((item) => ({
    id: item.id,
    kind: item.kind,
    text: item.text,
    ticked: item.ticked,
    commands: item.commands,
    provedBy: proverOf(item, profile.stages, { roles: castFor(config, card) }) ?? 'main',
  }));
  return {
    id,
    title,
    status,
    profile: chosen,
    role: card.role?.name ?? null,
    escalated: (known && profile.escalated) || null,
    risk,
    dependsOn,
    targets,
    items,
    unread,
  };
}

function describe(card: ReturnType<typeof readingOf>, config: Config): string {
  const profile = card.escalated ? `${card.profile}, run as standard because ${card.escalated}` : card.profile;
  const facts = [
    card.status,
    profile,
    ...(card.role ? [`for ${titleOf(config, card.role)}`] : []),
    `${card.risk} risk`,
    `depends on ${card.dependsOn.join(', ') || 'nothing'}`,
  ];
  const rows = card.items.map(({ id, kind, text, commands, provedBy }) =>
    commands.length > 0
      ? [id, 'command', `Main runs ${commands.map((command) => `\`${command}\``).join(', ')}`]
      : [id, kind, `${titleOf(config, provedBy)} proves: ${oneLine(text, 80)}`],
  );
  return [
    `${card.id} — ${oneLine(card.title)}`,
    `  ${facts.join(' · ')}`,
    `  targets: ${card.targets.join(', ') || 'the whole project'}`,
    table(rows, '  '),
    ...(card.status === 'open' ? card.unread : []).map(({ line, cause }) => `  held by line ${line}: ${cause}`),
  ].join('\n');
}
