import { oneLine } from '../text.ts';

/** The bell, and a desktop notification in the dialect of this terminal. */
export function alertCodes(text: string): string {
  const words = oneLine(text, 200).replaceAll(';', ',');
  const { KITTY_WINDOW_ID, VTE_VERSION, TERM = '' } = process.env;
  const other = VTE_VERSION || /rxvt|foot/.test(TERM) ? '777;notify;Pitwall;' : '9;Pitwall: ';
  return `\x1b]${KITTY_WINDOW_ID ? '99;;Pitwall: ' : other}${words}\x1b\\\x07`;
}
