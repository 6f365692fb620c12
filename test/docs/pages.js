import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';

export const pathOf = (page) => fileURLToPath(new URL(`../../${page}`, import.meta.url));

export const textOf = (page) => readFileSync(pathOf(page), 'utf8');

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(pathOf('docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

/** Blocks, each followed by what is inside it. */
export const tokensOf = (page) =>
  new MarkdownIt({ html: true }).parse(textOf(page), {}).flatMap((token) => [token, ...(token.children ?? [])]);

export const blocksIn = (language, pages = PAGES) =>
  pages.flatMap((page) =>
    tokensOf(page)
      .filter(({ type, info }) => type === 'fence' && info === language)
      .map(({ content, map }) => ({ page, at: `${page}:${map[0] + 1}`, text: content })),
  );

/** The arguments of each `pitwall` in some lines of shell. */
export const commandsIn = (text) =>
  Array.from(text.matchAll(/(?:^|^\$ |&& )pitwall((?: +(?:"[^"]*"|[^\s#|>&"]\S*))*)/gm), ([, rest]) =>
    Array.from(rest.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word),
  );

export const SETTINGS_EXAMPLES = blocksIn('yaml').filter(
  ({ page }) => !['docs/memory.md', 'docs/roles.md'].includes(page),
);
