// How commands and the dashboard reach the engine.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../base/errors.ts';
import { readIfThere } from '../base/files.ts';
import { programCommand } from '../base/package.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import type { Order } from '../policy/order.ts';
import { holderOf, isEngineUp, takeLock } from './lock.ts';
import { type Request, request } from './socket.ts';

const POLL_MS = 20;
const PATIENCE_MS = 60_000;

/** To the engine if there is one; otherwise this process takes the lock and does the same. */
export async function giveOrder(project: Project, order: Order): Promise<string> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const release = takeLock(project);
    if (release) return import('./obey.ts').then(({ obey }) => obey(project, order)).finally(release);
    const reply = await ask(project, order);
    reply?.close();
    if (reply) return reply.text;
  }
  const pid = holderOf(project)?.pid;
  throw new Error(
    `Process ${pid} holds this project's lock and does not answer. End it with \`kill ${pid}\`; nothing is lost.`,
  );
}

/** Starts an engine unless one is up. It belongs to no terminal. With `hold`, it stays up until the result is called. */
export async function startEngine(project: Project, { hold = false } = {}): Promise<() => void> {
  const engine = isEngineUp(project) ? undefined : await spawnEngine(project);
  const held = hold ? await ask(project, { type: 'hold' }) : undefined;
  engine?.stdin?.destroy();
  // The engine that was up has just ended.
  if (hold && !held) return sleep(POLL_MS).then(() => startEngine(project, { hold }));
  return () => held?.close();
}

/** Why a file keeps the engine from working, if one does. */
export async function enginesTrouble(project: Project): Promise<string | undefined> {
  const reply = await ask(project, { type: 'trouble' });
  reply?.close();
  return reply?.text || undefined;
}

async function spawnEngine(project: Project): Promise<ChildProcess> {
  const log = openLog(project);
  const [node, program] = programCommand('engine');
  // Each of V8's threads holds memory, and makes every fork of git slower.
  const engine = spawn(node, ['--v8-pool-size=1', program, project.dir], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'pipe', log],
  });
  closeSync(log);
  // It closes its output once it is serving, or has found that another engine is.
  const [said] = await Promise.all([engine.stdout?.toArray(), once(engine, 'spawn')]);
  engine.unref();
  if (!said?.length) throw new Error(`The engine could not start. ${enginesLastWords(project)}`);
  return engine;
}

function openLog(project: Project): number {
  try {
    makeEvidenceDir(project);
    return openSync(engineLog(project), 'w');
  } catch (error) {
    const fix = 'Make that folder writable, free some space, or set XDG_STATE_HOME to another.';
    throw new UsageError(
      `Pitwall cannot write its lanes and logs in ${project.evidenceDir}. ${fix}\n${messageOf(error)}`,
    );
  }
}

function ask(project: Project, message: Request): ReturnType<typeof request> {
  const socket = holderOf(project)?.socket;
  return socket ? request(socket, message) : Promise.resolve(undefined);
}

export const enginesLastWords = (project: Project): string =>
  readIfThere(engineLog(project))?.trim().slice(-2000) ?? '';

const engineLog = (project: Project): string => join(project.evidenceDir, 'engine.log');
