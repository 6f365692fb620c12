import { isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { FileError } from '../../base/errors.ts';
import { readUserFile } from '../../base/files/files.ts';
import { oneLine } from '../../base/text.ts';
import { keyText } from '../../base/yaml/read.ts';

/** Gives every value that a top-level key has. Models keep these files, and set a key twice, which `parseYaml` refuses. */
export function readLooseYaml(file: string): (key: string) => unknown[] {
  const lineCounter = new LineCounter();
  const options = { schema: 'failsafe', customTags: ['null' as const], uniqueKeys: false, prettyErrors: false };
  const document = parseDocument(readUserFile(file) ?? '', { ...options, lineCounter });
  const [error] = document.errors;
  if (error) {
    const cause = `This is not valid YAML: ${oneLine(error.message, 120)}. Mend it.`;
    throw new FileError({ file, line: lineCounter.linePos(error.pos[0]).line, cause });
  }
  const pairs = isMap(document.contents) ? document.contents.items : [];
  return (key) =>
    pairs.flatMap((pair) => (keyText(pair.key) === key && isNode(pair.value) ? [pair.value.toJS(document)] : []));
}
