// `warm-up.cjs BASE [ARGUMENT…]` runs a program, and adds the functions that V8 compiled for it to its bytecode.
const { readFileSync, writeFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const [base] = process.argv.splice(2, 1);
const script = new Script(readFileSync(`${base}.js`, 'utf8'), { cachedData: readFileSync(`${base}.bytecode`) });
process.on('exit', () => writeFileSync(`${base}.bytecode`, script.createCachedData()));

// Bytecode that is saved under other flags would be refused.
require('node:v8').setFlagsFromString = () => {};
if (process.argv.length === 2) {
  // Enough of a terminal for the dashboard's first frame.
  Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin, ref() {}, unref() {} });
  Object.assign(process.stdout, { isTTY: true, columns: 120, rows: 40, getColorDepth: () => 8, hasColors: () => true });
  process.stdout.write = (text) => !String(text).includes('quit') || process.exit();
}
script.runInThisContext()(require, __filename, pathToFileURL(__filename).href);
