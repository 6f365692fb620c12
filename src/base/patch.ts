export interface PatchLine {
  /** A `hunk` names the function that follows, if git knows it. A `note` is git's own word, such as of a rename. */
  kind: 'added' | 'removed' | 'same' | 'hunk' | 'note';
  text: string;
  /** In the new file, or in the old for a line that was removed. */
  number?: number;
}

export interface FilePatch {
  path: string;
  added: number;
  removed: number;
  lines: PatchLine[];
}

/** Git's unified diff, by file, with line numbers. */
export function parsePatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  let numbers: { old: number; new: number } | undefined;
  for (const line of patch.split('\n')) {
    const file = files.at(-1);
    const hunk = line.match(/^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s);
    if (line.startsWith('diff --git ')) {
      files.push({ path: pathIn(line), added: 0, removed: 0, lines: [] });
      numbers = undefined;
    } else if (!file || !line) continue;
    else if (hunk) {
      if (numbers || hunk[3]) file.lines.push({ kind: 'hunk', text: hunk[3] ?? '' });
      numbers = { old: Number(hunk[1]), new: Number(hunk[2]) };
    } else if (numbers) file.lines.push(changedLine(line.replace(/\r$/, ''), file, numbers));
    else if (!/^(index|---|\+\+\+|new file mode 100644)/.test(line)) file.lines.push({ kind: 'note', text: line });
  }
  return files;
}

function changedLine(line: string, file: FilePatch, numbers: { old: number; new: number }): PatchLine {
  const text = line.slice(1);
  if (line.startsWith('+')) {
    file.added++;
    return { kind: 'added', text, number: numbers.new++ };
  }
  if (line.startsWith('-')) {
    file.removed++;
    return { kind: 'removed', text, number: numbers.old++ };
  }
  if (!line.startsWith(' ')) return { kind: 'note', text: line };
  numbers.old++;
  return { kind: 'same', text, number: numbers.new++ };
}

/** The two names are the same unless the file was renamed, and either may hold spaces. */
function pathIn(header: string): string {
  const names = header.slice('diff --git '.length);
  const second = names.slice((names.length + 1) / 2);
  const same = names.slice(0, second.length).replace('a/', 'b/') === second;
  const name = same ? second : names.slice(names.search(/ "?b\//) + 1);
  // The escapes of control characters stay, since they are how such a name can be shown.
  return (name.startsWith('"') ? name.slice(1, -1).replace(/\\(["\\])/g, '$1') : name).slice('b/'.length);
}
