import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { identify, PROGRAM } from '../code-graph/graphify.ts';
import type { Config } from '../config/types.ts';
import { findProgram } from '../exec/find-program.ts';
import type { Finding } from './finding.ts';

const INSTALL = '"uv tool install graphifyy"';

export async function checkGraph({ graph, limits }: Config): Promise<Finding> {
  const subject = 'code graph';
  const path = findProgram(PROGRAM);
  if (!graph) return { level: 'ok', subject, text: 'not in use, as "graph" is false' };
  if (!path) return { level: 'ok', subject, text: `not in use. Graphify is optional, and comes with ${INSTALL}` };
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-graph-'));
  const identity = await identify({ folder, timeoutMs: limits.graph }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  if ('version' in identity) return { level: 'ok', subject, text: `Graphify ${identity.version} is in use (${path})` };
  const fix = `Put the real one first on PATH (${INSTALL}), or set "graph: false".`;
  return { level: 'warning', subject, text: `${path} is not in use. ${identity.fault}`, fix };
}
