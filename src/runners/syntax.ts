// What only the shell's syntax tells: where a command's output goes, and where its words stand.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { orUndefined } from '../base/errors.ts';

export interface PlacedCommand {
  node: Command;
  text: string;
  /** What takes its output on the way to the gate's log: a command's text, `>` or `$()`. */
  takers: string[];
}

/** Positions inside a substitution may not be those of the script. */
export const SUBSTITUTION = '$()';

export function placedIn(script: string): PlacedCommand[] {
  const found: PlacedCommand[] = [];
  const visit = (node: SyntaxNode, outer: string[]): void => {
    const takers = [...outer];
    if ((node.type === 'Command' || node.type === 'Redirected') && node.redirects.some(diverts)) takers.push('>');
    if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') takers.push(SUBSTITUTION);
    if (node.type === 'Command' && node.name) found.push({ node, text: sourceText(node), takers });
    const stages: readonly SyntaxNode[] = node.type === 'Pipeline' ? node.commands : [];
    forEachChild(node, (child) => {
      const later = stages.slice(stages.indexOf(child) + 1).map(sourceText);
      visit(child, [...takers, ...later.filter((text) => !/^(cat|tee)\b/.test(text))]);
    });
  };
  // It may be nested deeper than the parser's stack.
  orUndefined(() => visit(parse(script), []));
  return found;
}

const sourceText = (node: SyntaxNode): string =>
  node.type === 'Command' ? [node.name, ...node.args].map((word) => word?.text).join(' ') : node.type;

const diverts = (redirect: Redirection): boolean =>
  redirect.type === 'Redirect' &&
  /^&?>[>|]?$/.test(redirect.operator) &&
  !(redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2);
