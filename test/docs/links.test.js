import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { commandTable } from '../../src/cli/table.ts';
import { PAGES, pathOf, tokensOf } from './pages.js';

const linksIn = (page) =>
  tokensOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^https?:/.test(link))
    .map((link) => (link.startsWith('#') ? page + link : posix.join(posix.dirname(page), link)));

/** As GitHub makes them. */
const anchorsIn = (page) =>
  tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );

function isBroken(link) {
  const [page, anchor] = link.split('#');
  return !existsSync(pathOf(page)) || (anchor !== undefined && !anchorsIn(page).includes(anchor));
}

test.each(PAGES)('every link and anchor in %s leads somewhere', (page) => {
  expect(linksIn(page).filter(isBroken)).toEqual([]);
});

test("so does every command's help", () => {
  expect(
    commandTable()
      .flatMap(({ page }) => (page ? `docs/${page}` : []))
      .filter(isBroken),
  ).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = ['README.md', ...linksIn('README.md').map((link) => link.split('#')[0])];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});
