import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { editedText, editFile, readIfThere, readUserFile, writeAtomic } from '../../src/base/files/files.ts';
import { folderWith, problemOf } from '../memory/support.js';

function fileWith(content) {
  const folder = folderWith({ file: content });
  return { folder, file: join(folder, 'file'), text: () => fs.readFileSync(join(folder, 'file'), 'utf8') };
}

describe("reading a user's file", () => {
  test.each([
    ['UTF-16', Buffer.from('\ufeffa\nb', 'utf16le'), 1],
    ['UTF-16 without its mark', Buffer.from('a\nb', 'utf16le'), 1],
    ['a Windows code page', Buffer.from('a\nGebühr\n', 'latin1'), 2],
  ])('refuses %s, on the line where it shows', (_, bytes, line) => {
    const { file } = fileWith(bytes);
    const problem = { file, line, cause: expect.stringContaining('Save the file as UTF-8') };
    expect(problemOf(() => readUserFile(file))).toEqual(problem);
    expect(problemOf(() => editFile(file, () => 'new'))).toEqual(problem);
    expect(fs.readFileSync(file)).toEqual(bytes);
  });

  test('refuses a file over the limit, and a folder', () => {
    const { folder, file } = fileWith('');
    fs.truncateSync(file, 16 * 1024 * 1024 + 1);
    expect(problemOf(() => readUserFile(file)).cause).toContain('16 MB at most');
    expect(problemOf(() => readUserFile(folder)).cause).toContain('not a file');
  });
});

describe('writing a file', () => {
  test('keeps its mode and the link to it', () => {
    const { folder, file, text } = fileWith('old');
    fs.chmodSync(file, 0o660);
    fs.symlinkSync('file', join(folder, 'link'));
    writeAtomic(join(folder, 'link'), 'new');
    expect([text(), fs.statSync(file).mode & 0o777, fs.readlinkSync(join(folder, 'link'))]).toEqual([
      'new',
      0o660,
      'file',
    ]);
  });

  test('makes the missing file that a link points to', () => {
    const folder = folderWith();
    fs.symlinkSync('file', join(folder, 'link'));
    writeAtomic(join(folder, 'link'), 'new');
    expect(fs.readFileSync(join(folder, 'file'), 'utf8')).toBe('new');
  });

  test('leaves it whole, and nothing beside it, when the space runs out part way', () => {
    const { folder, file, text } = fileWith('old');
    const outfile = join(folderWith(), 'files.cjs');
    const entryPoints = [fileURLToPath(new URL('../../src/base/files/files.ts', import.meta.url))];
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node' });
    const write = 'require(process.argv[1]).writeAtomic(process.argv[2], "x".repeat(1e5))';
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, '-e', write, outfile, file];
    expect(spawnSync('sh', limited, { encoding: 'utf8' }).stderr).toContain(
      'cannot be written (file too large). Free some space',
    );
    expect([text(), fs.readdirSync(folder)]).toEqual(['old', ['file']]);
  });
});

describe('editing a file', () => {
  test('makes the edit again on what the user saved meanwhile', () => {
    const { folder, file, text } = fileWith('\ufeffa');
    editFile(file, (before) => {
      if (!before.includes('Human')) fs.appendFileSync(file, ' Human');
      return `${before} Main`;
    });
    expect([text(), fs.readdirSync(folder)]).toEqual(['\ufeffa Human Main', ['file']]);
  });

  test('gives up on a file that never stops changing', () => {
    const { file, text } = fileWith('');
    const edit = () => {
      fs.appendFileSync(file, 'x');
      return 'Main';
    };
    expect(problemOf(() => editFile(file, edit)).cause).toContain('keeps rewriting');
    expect(text()).toMatch(/^x+$/);
  });

  test('writes nothing when nothing changes', () => {
    const { folder, file } = fileWith('a');
    const { ino } = fs.statSync(file);
    for (const path of [file, join(folder, 'missing')]) editFile(path, (text) => text);
    expect([fs.statSync(file).ino, fs.readdirSync(folder)]).toEqual([ino, ['file']]);
  });
});

test('no reader meets a byte order mark, and a text for a commit keeps it', () => {
  const { file } = fileWith('\ufeffa');
  expect([readUserFile(file), readIfThere(file)]).toEqual(['a', 'a']);
  expect(editedText(file, (text) => `b${text}`)).toBe('\ufeffba');
});
