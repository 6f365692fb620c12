// Reading blobs by their hashes, so that no name, attribute or size keeps one from being read.
import type { Project } from '../../base/project.ts';
import { launch } from '../../exec/launch.ts';

export interface BlobPiece {
  bytes: Buffer;
  isLast: boolean;
}

/** The blobs in the order given, each in one piece or more. Throws unless it has read every one to its end. */
export async function* piecesOf({ root }: Project, blobs: string[]): AsyncGenerator<BlobPiece, void> {
  if (blobs.length === 0) return;
  const argv = ['git', '--no-replace-objects', 'cat-file', '--buffer', '--batch'];
  const streams = { input: `${blobs.join('\n')}\n`, buffer: { stdout: false, stderr: true } };
  const child = launch({ argv, cwd: root, env: { GIT_TERMINAL_PROMPT: '0' } }, streams);
  let [header, left, done] = ['', 0, 0];
  try {
    for await (const chunk of (child.stdout ?? []) as AsyncIterable<Buffer>) {
      for (let at = 0; at < chunk.length; ) {
        if (left === 0) {
          const end = chunk.indexOf('\n', at);
          header += chunk.toString('latin1', at, end === -1 ? undefined : end);
          if (end === -1) break;
          // A line feed follows the content.
          [left, header, at] = [sizeIn(header) + 1, '', end + 1];
          continue;
        }
        const taken = Math.min(left, chunk.length - at);
        left -= taken;
        if (left === 0) done++;
        yield { bytes: chunk.subarray(at, at + taken - (left === 0 ? 1 : 0)), isLast: left === 0 };
        at += taken;
      }
    }
    if (done < blobs.length) throw new Error(`git cat-file failed on ${blobs[done]}: ${(await child).stderr}`);
  } finally {
    if (done < blobs.length) child.kill();
  }
}

function sizeIn(header: string): number {
  const size = /^[0-9a-f]+ blob (\d+)$/.exec(header)?.[1];
  if (size === undefined) throw new Error(`git cat-file failed: ${header}`);
  return Number(size);
}
