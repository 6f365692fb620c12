// The build gives this to Ink too. Loading the library costs a tenth of the dashboard's start, and most text needs none.
type Library = typeof import('string-width');

/** ASCII, Latin letters and the dashboard's own symbols: one column each. */
export const SURE = ' -~¡-¬®-ɏ‐-‧‹›€←-↓↵−⋯─-╿▀-▟■-◗✓✗❯';
export const NARROW = new RegExp(`^[${SURE}]*$`);

// Ink measures nested `Text` with its codes.
const COLOUR_CODES = new RegExp(`${'\x1b'}\\[\\d+m`, 'g');

let library: Library | undefined;

/** The columns that a terminal gives the text. */
export default function stringWidth(text: string): number {
  const bare = text.replace(COLOUR_CODES, '');
  if (NARROW.test(bare)) return bare.length;
  library ??= require('string-width') as Library;
  return library.default(text);
}
