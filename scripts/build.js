import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import * as esbuild from 'esbuild';
import { coldBytecode, warmBytecode } from './build/bytecode.js';
import { grammarFiles } from './build/grammars.js';
import {
  lateTruncation,
  offlineYoga,
  quickFrames,
  quickWidths,
  requiredBuiltins,
  withoutUnused,
} from './build/plugins.js';

const root = fileURLToPath(new URL('..', import.meta.url));
// Its main entry is UMD, whose `require` calls cannot be bundled.
const alias = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };

const { outputFiles } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: ['src/**/*.main.ts'],
  // V8 tells bytecode from another source only by its length, so each pair of files is named after its content.
  entryNames: '[name]-[hash]',
  outdir: 'dist/programs',
  bundle: true,
  // Names stay as written, for a readable stack. `keepNames` would set each at every start.
  minifySyntax: true,
  minifyWhitespace: true,
  // Node prints the line on which a program crashes.
  lineLimit: 400,
  sourcemap: 'external',
  sourcesContent: false,
  alias,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': '__url' },
  banner: { js: '(async function (require, __filename, __url) { "use strict";' },
  footer: { js: '})' },
  plugins: [withoutUnused, quickWidths, quickFrames, lateTruncation, offlineYoga, requiredBuiltins],
  write: false,
});
const others = { 'package.json': '{ "type": "commonjs" }\n', ...(await builtFiles()), ...(await grammarFiles()) };
const launcher = await readFile(`${root}scripts/build/launcher.cjs`, 'utf8');

if (process.argv.includes('--clean')) await rm(`${root}dist`, { recursive: true, force: true });

// A launcher goes last and each file is replaced whole, so a program that starts meanwhile finds all that it needs.
for (const [name, text] of Object.entries(others)) await write(name, text);
const isMap = ({ path }) => path.endsWith('.map');
for (const { path, text } of outputFiles.filter(isMap)) await write(`programs/${basename(path)}`, text);
for (const { path, text } of outputFiles.filter((file) => !isMap(file))) {
  const source = asAscii(text);
  const [name, base] = [basename(path).split('.')[0], `programs/${basename(path, '.js')}`];
  const filename = `${base}.js`;
  const { usual, bare } =
    name === 'pitwall' ? warmBytecode(source, filename) : { usual: coldBytecode(source, filename) };
  await write(filename, source);
  await write(`${base}.bytecode`, usual);
  if (bare) await write(`${base}.bare.bytecode`, bare);
  await write(`${name}.js`, launcher.replace('BARE', bare ? '.bare' : '').replaceAll('PROGRAM', base), 0o755);
}

/** One other character would double the source's size in memory. esbuild leaves them only in patterns and comments. */
function asAscii(source) {
  const unsafe = /\\[\x80-\uffff]|\.raw`[^`]*[\x80-\uffff]/.exec(source)?.[0];
  if (unsafe) throw new Error(`An escape would change the meaning of ${unsafe}`);
  return source.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

async function write(name, contents, mode = 0o644) {
  const path = `${root}dist/${name}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.${process.pid}.tmp`, contents, { mode });
  await rename(`${path}.${process.pid}.tmp`, path);
}

async function builtFiles() {
  const reader = await esbuild.build({
    entryPoints: [`${root}src/cli/built-files.ts`],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    alias,
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    // No command is run, and Ink cannot be loaded as CommonJS.
    external: [`${root}components/*`],
    plugins: [withoutUnused],
    write: false,
  });
  const module = {};
  compileFunction(reader.outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports.builtFiles();
}
