// Preloaded into the engine, which it kills at the first durable write or child process that it has not yet died at.
// `KILL_AT` is `every`, for each occurrence of each at each stage; `busy`, for those at which it has a live child; or
// `telling`, for a few.
import { ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, join } from 'node:path';

const CHANGES = /^(git (unpack-objects|read-tree|commit|update-index|merge)(?= )|pitwall-\w+|write (STEPS|report))/;

const { SANDBOX, KILL_AT } = process.env;
const diedAtFile = join(SANDBOX, 'died-at');
const stateFile = join(process.argv[2], '.pitwall/STATE.yaml');
const textOf = (path) => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '');
const diedAt = new Set(textOf(diedAtFile).split('\n'));
const occurrences = new Map();
let children = 0;

for (const name of ['renameSync', 'copyFileSync']) {
  const original = fs[name];
  fs[name] = (from, to, ...rest) => {
    const reach = pointsOf(`write ${basename(String(to))}`);
    reach('before');
    original(from, to, ...rest);
    reach('after');
  };
}
syncBuiltinESMExports();

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const { file, args } = options;
  if (file !== 'git' && file !== '/bin/sh') return spawn.call(this, options);
  const words = args.filter((word, at) => word !== '-c' && args[at - 1] !== '-c');
  const reach = pointsOf(file === 'git' ? words.join(' ') : words[1].replace(/:.*/, ''));
  reach('before');
  const result = spawn.call(this, options);
  children += 1;
  if (file !== 'git') reach('during');
  this.prependListener('exit', () => {
    children -= 1;
    reach('after');
  });
  return result;
};

function pointsOf(operation) {
  const state = textOf(stateFile);
  // The second step is there to show that the first leaves nothing in its way.
  if (state.includes('id: S2')) return () => {};
  const kind = operation
    .replace(/\b[0-9a-f]{40}\b/g, 'HASH')
    .replace(/(\.\w+)?[.-]\w{10,}\b/g, '')
    .replaceAll(SANDBOX, '');
  const place = `${stageOf(state)} ${kind}`;
  occurrences.set(place, (occurrences.get(place) ?? 0) + 1);
  const occurrence = `${place} #${occurrences.get(place)}`;
  return (moment) => {
    const name = { every: occurrence, busy: children > 0 && occurrence, telling: tellingName(kind, place, moment) }[
      KILL_AT
    ];
    if (!name || diedAt.has(`${name} ${moment}`)) return;
    fs.appendFileSync(diedAtFile, `${name} ${moment}\n`);
    process.kill(process.pid, 'SIGKILL');
  };
}

/** The few points that tell most: when an effect is done but not recorded, and after each kind of change. */
function tellingName(kind, place, moment) {
  if (kind === 'write STATE.yaml') return moment === 'before' && place;
  if (kind === 'write pitwall-move.json') return kind;
  return moment === 'during' || moment === 'after' ? CHANGES.exec(kind)?.[0] : undefined;
}

/** The keys of STATE.yaml say how far the work is, and are the same when a stage has to be repeated. */
function stageOf(state) {
  return createHash('sha1')
    .update(String(state.match(/^[ -]*\w+:/gm)))
    .digest('hex')
    .slice(0, 8);
}
