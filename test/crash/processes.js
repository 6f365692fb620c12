// A test's own processes are those with its `$SANDBOX` in their environment. No other is ever signalled.
import { processIdentity, processSource, signalIfThere } from '../../src/exec/processes.ts';
import { until } from '../support/project.js';

export const isAlive = (pid) => processIdentity(Number(pid)) !== undefined;

export const processesOf = (project) =>
  processSource.list().filter(({ environment }) => environment?.includes(`SANDBOX=${project.sandbox}`));

export const noProcessLeft = (project) => until(() => processesOf(project).length === 0, 'the last process to end');

export async function killEngine(project) {
  const pid = project.enginePid;
  process.kill(pid, 'SIGKILL');
  await until(() => !isAlive(pid));
}

/** All are frozen first, so that none of them sees another die. */
export async function killAll(project, isChosen = () => true) {
  const frozen = new Set();
  await until(() => {
    // A process that is between two programs shows no environment, and is known by its parent.
    const table = processSource.list();
    const isOurs = ({ environment, parent }) =>
      environment?.includes(`SANDBOX=${project.sandbox}`) ?? frozen.has(parent);
    const fresh = table.filter((row) => !frozen.has(row.pid) && isOurs(row) && isChosen(row));
    for (const { pid } of fresh) {
      signalIfThere(pid, 'SIGSTOP');
      frozen.add(pid);
    }
    return fresh.length === 0 && table.every(({ environment, pid }) => environment || frozen.has(pid) || !isAlive(pid));
  });
  for (const pid of frozen) signalIfThere(pid, 'SIGKILL');
  await until(() => ![...frozen].some(isAlive));
}

export const isGit = ({ pid }) => /^(\S*\/)?git[\0 ]/.test(processSource.commandLine(pid));
