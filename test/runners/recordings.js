// What real runners printed and wrote for the cases, so that they can be read where the runner is not installed.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { readTests } from '../../src/runners/read.ts';
import { newGate, write } from './gate.js';

const REPORT = /(TEST-.*\.xml|unit\.xml|\.trx|\.events|go-verbose)$/;
const pathOf = (runner) => join(import.meta.dirname, 'recorded', `${runner}.json`);
const recordingsOf = (runner) => (existsSync(pathOf(runner)) ? JSON.parse(readFileSync(pathOf(runner), 'utf8')) : {});

export function record(runner, title, { root }) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => path === 'log' || REPORT.test(path));
  const files = paths.map((path) => [
    tidied(path, root),
    tidied(readFileSync(join(root, path), 'utf8'), root).split('\n'),
  ]);
  const all = { ...recordingsOf(runner), [title]: Object.fromEntries(files) };
  writeFileSync(pathOf(runner), `${JSON.stringify(all, null, 2)}\n`);
}

/** Without stack traces, Maven's chatter, and what belongs to the machine. */
const tidied = (text, root) =>
  text
    .replaceAll(root, '/ROOT')
    .replace(/^.*\[(\S*m)?INFO\S* (?!.*(T E S T S|Tests |No tests|SKIPPED|BUILD)).*\n/gm, '')
    .replace(/<properties>.*?<\/properties>/gs, '')
    .replace(/^(.*\sat [\w$./]+[ (][^<\n]*|.*Download(ing|ed) from .*)\n/gm, '')
    .replace(/^\s+at [^<\n]*(?=\]\]>|<)/gm, '')
    .replace(/(?<![\w.<:/])\/(tmp|usr|opt)\/[^\s"'<)]*/g, '/TOOL')
    .replaceAll(`${homedir()}/`, '/HOME/')
    .replace(/(hostname|computerName|runUser)="[^"]*"/g, '$1="host"')
    .replace(new RegExp(`(?<=[_@])${hostname()}(?=[_ ])`, 'g'), 'host');

export function replay(runner, title, { command, files = {} }, context) {
  const gate = newGate([command], context);
  write(gate.cwd, files);
  for (const [path, lines] of Object.entries(recordingsOf(runner)[title]))
    write(gate.root, { [path]: lines.join('\n').replaceAll('/ROOT', gate.root) });
  return readTests(gate);
}
