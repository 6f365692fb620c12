// Throwaway projects for the bench, whose worker by default prints at the rate in a file and never finishes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Emulator } from '../test/components/emulator.js';
import { processesOf } from './measure.js';
import { makeSandbox } from './sandbox.js';

const PITWALL = fileURLToPath(new URL('../dist/pitwall.js', import.meta.url));
const WORKER = fileURLToPath(new URL('worker.js', import.meta.url));

export const card = (
  number,
  { independent, gate = true, target = `src/part-${number}.ts` },
) => `## S${number} — Build part ${number} of the shop

**Goal:** Part ${number} works with the parts before it.${independent ? '\n**Depends on:** none' : ''}
**Target files:**
- ${target}

**Do:**
- [ ] [S${number}.D1] Write it.
- [ ] [S${number}.D2] Test it.
${gate ? `\n### Objective gates\n- [ ] [S${number}.O1] \`true\` exits 0\n` : ''}
### Judgment gates
- [ ] [S${number}.J1] It is no larger than it must be.
`;

/** A shell script, since a worker that waits for a model needs no core either. */
export const sleepingWorker = (seconds) => [
  'sh',
  '-c',
  `case $(cat) in *' clash'*) note=' // fixed' ;; esac
file=src/part-\${PITWALL_STEP#S}.ts
[ $PITWALL_ROLE = coder ] && mkdir -p src && echo "export {};$note" >$file
sleep ${seconds}
proof() { printf '{"id":"%s.%s","ref":"%s:1","note":"Here."}' $PITWALL_STEP $1 $file; }
echo "{\\"verdict\\":\\"pass\\",\\"summary\\":\\"Done.\\",\\"evidence\\":[$(proof D1),$(proof D2),$(proof J1)]}"`,
];

export async function withProject(
  steps,
  use,
  { lanes = 1, independent = false, worker, settings = '', sandbox, files = {}, target, user } = {},
) {
  const { home, options, write, remove, run } = makeSandbox(undefined, sandbox);
  const pitwall = (...args) => run(process.execPath, [PITWALL, ...args]);
  const isIndependent = typeof independent === 'function' ? independent : () => independent;
  write('rate', '0');
  write(
    '.config/pitwall/config.yaml',
    JSON.stringify({
      ...user,
      harnesses: { bench: { command: worker ?? [process.execPath, WORKER, join(home, 'rate')] } },
    }),
  );
  write(
    'shop/.pitwall/config.yaml',
    `version: 1\nlanes: ${lanes}\nmodels: { main: { primary: { harness: bench } } }\n${settings}`,
  );
  write(
    'shop/.pitwall/STEPS.md',
    Array.from({ length: steps }, (_, index) =>
      card(index + 1, { independent: isIndependent(index + 1), target }),
    ).join('\n'),
  );
  for (const [path, text] of Object.entries(files)) write(`shop/${path}`, text);
  await run('sh', ['-c', 'git init -q && git add -A && git commit -qm Start']);
  await pitwall('trust', '--yes');
  try {
    return await use({
      home,
      pitwall,
      sh: (script) => run('sh', ['-ec', script]),
      open: (size) => new Emulator([process.execPath, PITWALL], { ...options, ...size, record: false }),
      setRate: (linesPerSecond) => write('rate', String(linesPerSecond)),
      runLog: () => only(only(only(join(home, '.local/state/pitwall'), /^shop-/), /^runs$/), /coder/, 'stdout'),
    });
  } finally {
    await pitwall('pause', '--now');
    while (processesOf(home).length > 0) await sleep(100);
    remove();
  }
}

const only = (folder, pattern, ...rest) =>
  join(
    folder,
    readdirSync(folder).find((name) => pattern.test(name)),
    ...rest,
  );
