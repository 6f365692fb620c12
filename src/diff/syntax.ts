// Syntax colours, by Prism. Import this lazily: only a diff needs it.

import Prism from 'prismjs';
import { grammarFor } from './grammars.ts';

export type TokenKind = keyof typeof KINDS;

export interface Token {
  text: string;
  kind?: TokenKind;
}

export type Highlighter = typeof highlight;

// Prism's names for each.
const KINDS = {
  comment: 'comment prolog doctype blockquote',
  keyword: 'keyword atrule tag important selector directive-hash instruction annotation decorator',
  string: 'string char regex attr-value template-string string-literal code-snippet url',
  constant: 'number boolean constant symbol null',
  name: 'function class-name builtin attr-name property key table title',
};

const KIND_OF = new Map(
  Object.entries(KINDS).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as TokenKind] as const)),
);

/** The tokens of lines that follow each other in a file. Nothing for a language that it does not know. */
export function highlight(path: string, lines: string[]): Token[][] | undefined {
  const grammar = grammarFor(path);
  if (!grammar) return undefined;
  const tokens: Token[][] = [[]];
  function add(stream: Prism.TokenStream, kind?: TokenKind): void {
    if (Array.isArray(stream)) for (const part of stream) add(part, kind);
    else if (typeof stream !== 'string') add(stream.content, kindOf(stream, kind));
    else
      for (const [at, text] of stream.split('\n').entries()) {
        if (at > 0) tokens.push([]);
        if (text) tokens.at(-1)?.push({ text, kind });
      }
  }
  add(Prism.tokenize(lines.join('\n'), grammar));
  return tokens;
}

function kindOf({ type, alias }: Prism.Token, around?: TokenKind): TokenKind | undefined {
  if (type === 'interpolation' || (type === 'punctuation' && around === 'keyword')) return undefined;
  return (
    [type, alias]
      .flat()
      .map((name) => KIND_OF.get(name))
      .find(Boolean) ?? around
  );
}
