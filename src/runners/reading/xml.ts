import { createReadStream } from 'node:fs';

const MAX_BYTES = 256 * 1024 * 1024;
const MAX_DEPTH = 200;

export interface XmlReader {
  open(name: string, attributes: Record<string, string | undefined>): void;
  close?(name: string): void;
}

/** Streams a file's elements to the reader, if its root is the wanted one. No entity is expanded or fetched. */
export async function readXml(
  path: string,
  root: RegExp,
  reader: XmlReader,
): Promise<'read' | 'broken' | 'other' | 'no xml'> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser();
  let [depth, isWanted]: [number, boolean | undefined] = [0, undefined];
  parser.on('opentag', ({ name, attributes }) => {
    isWanted ??= root.test(name);
    if (!isWanted || ++depth > MAX_DEPTH) throw new Error('This is no test report.');
    reader.open(name, attributes);
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    reader.close?.(name);
  });
  try {
    // Reporters copy the colour codes of a test's output, which XML forbids.
    for await (const chunk of createReadStream(path, { encoding: 'utf8', end: MAX_BYTES }))
      parser.write(chunk.replace(/[^\t\n\r -\ufffd]|&#(x1b|27);/gi, ''));
    parser.close();
    return 'read';
  } catch {
    if (isWanted === undefined) return 'no xml';
    return isWanted ? 'broken' : 'other';
  }
}
