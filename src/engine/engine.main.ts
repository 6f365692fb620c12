// The engine's process: `engine.js PROJECT_FOLDER`.
import { closeSync, openSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import type { Order } from '../policy/order.ts';
import { Away } from './away.ts';
import { Engine } from './engine.ts';
import { isEngineUp, takeLock } from './lock.ts';
import { obey } from './obey.ts';
import { openProject } from './project.ts';
import { prune } from './prune.ts';
import { recover } from './recover.ts';
import { newSocketPath, serve } from './socket.ts';

try {
  const project = await openProject(process.argv[2] ?? '.');
  const socket = newSocketPath();
  const release = await lockUnlessEngineIsUp(project, socket);
  if (release) await runEngine(project, socket, release);
  else tellStarter();
  process.exit(0);
} catch (error) {
  // The lock stays, so that clients can tell this end from an orderly one.
  console.error(messageOf(error));
  process.exit(1);
}

async function runEngine(project: Project, socket: string, release: () => void): Promise<void> {
  const away = new Away(project);
  const engine = new Engine(project, (settled) => away.look(settled));
  const carryOut = async (order: Order): Promise<string> => {
    const letGo = engine.hold();
    try {
      const reply = await obey(project, order);
      if (order.type === 'pause' && order.now) engine.interrupt();
      return reply;
    } finally {
      letGo();
    }
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => carryOut({ type: 'pause', now: true }).catch(() => process.exit(1)));
  }
  await recover(project);
  await prune(project);
  let open = true;
  const stopServing = await serve(socket, async (request, connection) => {
    // The client tries again, and finds the lock free.
    if (!open) connection.destroy();
    else if (request.type === 'trouble') return engine.trouble;
    else if (request.type !== 'hold') return carryOut(request);
    else connection.once('close', engine.hold());
    return '';
  });
  // Its starter holds it until it has had the chance to connect.
  process.stdin.once('close', engine.hold()).resume();
  tellStarter();
  try {
    await engine.run();
  } finally {
    open = false;
    stopServing();
  }
  release();
  await away.finish();
}

/** A command holds the lock only for a moment. */
async function lockUnlessEngineIsUp(project: Project, socket: string): Promise<(() => void) | undefined> {
  for (; !isEngineUp(project); await sleep(20)) {
    const release = takeLock(project, socket);
    if (release) return release;
  }
  return undefined;
}

function tellStarter(): void {
  try {
    writeSync(1, 'up\n');
  } catch {
    // Its terminal has been closed already.
  }
  closeSync(1);
  // Takes the number that has just become free, so that no later file does.
  openSync('/dev/null', 'w');
}
