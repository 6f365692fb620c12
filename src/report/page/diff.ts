import { shortHash } from '../../base/format.ts';
import type { FilePatch, PatchLine } from '../../base/patch.ts';
import { clip, plural } from '../../base/text.ts';
import { type Html, html } from '../html.ts';
import type { StepReport } from '../step.ts';

const [MOST_FILES, MOST_LINES, MOST_FILE_LINES, MOST_LINE_LENGTH] = [100, 1500, 500, 400];
const SIGNS = { added: '+', removed: '−', same: '', hunk: '⋯', note: '' };

export function diff({ commit, files }: StepReport['changes'][number]): Html {
  const heading = html`<h4>${commit ? html`Commit <code>${shortHash(commit)}</code>` : 'Work so far, not landed'}</h4>`;
  if (!files) return html`${heading}<p class="dim">Git no longer has this change.</p>`;
  if (files.length === 0) return html`${heading}<p class="dim">No file has changed.</p>`;
  let room = MOST_LINES;
  const shown = files.slice(0, MOST_FILES).map((file) => {
    const lines = file.lines.slice(0, Math.min(room, MOST_FILE_LINES));
    room -= lines.length;
    return drawFile(file, lines);
  });
  const rest = files.length - shown.length;
  return [heading, shown, rest > 0 && html`<p class="dim">And ${plural(rest, 'more file')}.</p>`];
}

export function changeOf(files: FilePatch[]): Html {
  const total = (side: 'added' | 'removed') => files.reduce((lines, file) => lines + file[side], 0);
  return html`<span class="change"><ins>+${total('added')}</ins> <del>−${total('removed')}</del></span>`;
}

function drawFile(file: FilePatch, lines: PatchLine[]): Html {
  const rest = file.lines.length - lines.length;
  const cut: PatchLine[] = rest > 0 ? [{ kind: 'note', text: `${plural(rest, 'more line')} not shown.` }] : [];
  const rows = [...lines, ...cut].map(
    ({ kind, text, number }) =>
      html`<tr class="${kind}"><td>${number}<td>${SIGNS[kind]}<td>${clip(text, MOST_LINE_LENGTH)}</tr>`,
  );
  return html`<details class="file" ${rest === 0 && 'open'}>
    <summary><code>${file.path}</code>${changeOf([file])}</summary><table>${rows}</table>
  </details>`;
}
