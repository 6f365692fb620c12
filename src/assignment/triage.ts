import { canBeStage } from '../config/roles/traits.ts';
import type { Config } from '../config/types.ts';
import { bullets, section } from '../memory/markdown/sections.ts';
import { kindsOf } from '../policy/routing/admit.ts';

/** The kinds of task, and the roles that each may start from. */
export function triagePart(config: Config): string {
  const entries = [...config.roles.values()].filter((role) => canBeStage(role) && role.kinds.length > 0);
  const lines = entries.map(
    ({ name, kinds, writes, when }) =>
      `${name} (${writes === 'targets' ? 'builds' : 'for'} ${kinds.join(', ')}): ${when}`,
  );
  return [section('Kinds of task', kindsOf(config).join(', ')), section('Roles', bullets(lines))].join('\n\n');
}
