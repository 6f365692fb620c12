// Draws a terminal emulator's cells as SVG.
const CELL = { width: 8.4, height: 18 };
const MARGIN = 14;

export const THEMES = {
  dark: {
    back: '#14171f',
    text: '#d8dee9',
    colours: ['#14171f', '#f2777a', '#8fd18a', '#f0c674', '#7aa6f0', '#c9a0f0', '#62c9dc', '#d8dee9'],
  },
  light: {
    back: '#ffffff',
    text: '#24292f',
    colours: ['#24292f', '#cf222e', '#1a7f37', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#6e7781'],
  },
};

// Fonts leave gaps between box-drawing characters, so these are drawn: each is a path through a cell of 2 by 2.
const LINES = {
  '─': 'M0 1H2',
  '━': 'M0 1H2',
  '│': 'M1 0V2',
  '┃': 'M1 0V2',
  '╭': 'M2 1Q1 1 1 1.5V2',
  '╮': 'M0 1Q1 1 1 1.5V2',
  '╰': 'M2 1Q1 1 1 .5V0',
  '╯': 'M0 1Q1 1 1 .5V0',
};

export function terminalSvg(terminal, theme = THEMES.dark) {
  const width = round(terminal.cols * CELL.width + 2 * MARGIN);
  const height = terminal.rows * CELL.height + 2 * MARGIN;
  const runs = Array.from({ length: terminal.rows }, (_, row) => runsOf(terminal, row)).flat();
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-size="14"`,
    ` font-family="'DejaVu Sans Mono',ui-monospace,Menlo,Consolas,monospace">\n`,
    `<rect width="100%" height="100%" rx="10" fill="${theme.back}"/>\n`,
    ...runs.map((run) => draw(run, theme)),
    '</svg>\n',
  ].join('');
}

/** Neighbouring cells that look alike. Anything but ASCII stands alone, since its glyph may be of any width. */
function runsOf(terminal, row) {
  const line = terminal.buffer.active.getLine(terminal.buffer.active.baseY + row);
  const runs = [];
  for (let column = 0; column < terminal.cols; column++) {
    const cell = line.getCell(column);
    if (cell.getWidth() === 0) continue;
    const text = cell.getChars() || ' ';
    const look = {
      colour: cell.isFgDefault() ? undefined : cell.getFgColor(),
      bold: cell.isBold(),
      dim: cell.isDim(),
      italic: cell.isItalic(),
      inverse: cell.isInverse(),
    };
    const kind = `${JSON.stringify(look)} ${/[!-~]/.test(text) ? 'word' : /[ ─━]/.test(text) ? text : column}`;
    const last = runs.at(-1);
    if (last?.kind === kind) Object.assign(last, { text: last.text + text, cells: last.cells + 1 });
    else runs.push({ ...look, kind, text, row, column, cells: cell.getWidth() });
  }
  return runs;
}

function draw({ text, row, column, cells, colour, bold, dim, italic, inverse }, theme) {
  const [x, y, width] = [round(MARGIN + column * CELL.width), MARGIN + row * CELL.height, round(cells * CELL.width)];
  const ink = theme.colours[colour] ?? theme.text;
  const faint = dim ? ' opacity=".55"' : '';
  const path = LINES[text[0]];
  if (path) {
    const stroke = `fill="none" stroke="${ink}" stroke-width="${/[━┃]/.test(text) ? 3 : 1}"${faint}`;
    return `<path d="${placed(path, x, y, width)}" ${stroke}/>\n`;
  }
  const block = inverse
    ? `<rect x="${x}" y="${y}" width="${width}" height="${CELL.height}" fill="${ink}" shape-rendering="crispEdges"/>\n`
    : '';
  if (!text.trim()) return block;
  const face = `${bold ? ' font-weight="bold"' : ''}${italic ? ' font-style="italic"' : ''}${faint}`;
  const length = text.length > 1 ? ` textLength="${width}"` : '';
  const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `${block}<text x="${x}" y="${y + 14}"${length} fill="${inverse ? theme.back : ink}"${face}>${escaped}</text>\n`;
}

const placed = (path, x, y, width) =>
  path.replace(/([A-Z])([^A-Z]+)/g, (_, verb, numbers) => {
    const scaled = numbers.split(' ').map((number, index) => {
      const down = verb === 'V' || index % 2 === 1;
      return round(down ? y + (number * CELL.height) / 2 : x + (number * width) / 2);
    });
    return verb + scaled.join(' ');
  });

const round = (number) => Math.round(number * 10) / 10;
