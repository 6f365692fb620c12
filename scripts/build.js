import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import * as esbuild from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

// Ink's developer tools and zod's translations are never used, and every process would have to parse the latter.
const UNUSED = /^react-devtools-core$|^\.\.\/locales\/index\.js$/;

const withoutUnused = {
  name: 'without-unused',
  setup(build) {
    build.onResolve({ filter: UNUSED }, ({ path }) => ({ path, namespace: 'empty' }));
    build.onLoad({ filter: /.*/, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

const quickWidths = {
  name: 'quick-widths',
  setup(build) {
    const path = `${root}src/base/string-width.ts`;
    build.onResolve({ filter: /^string-width$/ }, ({ importer }) => (importer === path ? undefined : { path }));
  },
};

const { outputFiles } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: ['src/**/*.main.ts'],
  entryNames: '[name]',
  chunkNames: 'chunks/[name]-[hash]',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  define: { 'process.env.NODE_ENV': '"production"', __filename: 'import.meta.filename' },
  banner: { js: "import{createRequire as __req}from'node:module';const require=__req(import.meta.url);" },
  plugins: [withoutUnused, quickWidths],
  write: false,
});

for (const [name, text] of Object.entries(await builtFiles())) outputFiles.push({ path: `${root}dist/${name}`, text });

if (process.argv.includes('--clean')) await rm(new URL('../dist', import.meta.url), { recursive: true, force: true });

// Entries go last and each file is replaced whole, so a program that starts meanwhile finds all of its chunks.
const isEntry = (file) => file.path.endsWith('.main.js');
for (const file of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
  await mkdir(dirname(file.path), { recursive: true });
  const mode = isEntry(file) ? 0o755 : 0o644;
  const temporary = `${file.path}.${process.pid}.tmp`;
  await writeFile(temporary, file.text, { mode });
  await rename(temporary, file.path.replace(/\.main\.js$/, '.js'));
}

async function builtFiles() {
  const reader = await esbuild.build({
    entryPoints: [`${root}src/cli/built-files.ts`],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    plugins: [withoutUnused],
    write: false,
  });
  const module = {};
  compileFunction(reader.outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports.builtFiles();
}
