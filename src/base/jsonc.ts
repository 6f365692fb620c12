const STRING = /("[^"\\]*(?:\\.[^"\\]*)*")/.source;
const COMMENTS = new RegExp(`${STRING}|//.*|/\\*[\\s\\S]*?\\*/`, 'g');
const LAST_COMMAS = new RegExp(`${STRING}|,(?=\\s*[\\]}])`, 'g');

/** JSON as harnesses keep their settings: perhaps empty, or with comments and trailing commas. */
export const parseJsonc = (text: string) =>
  JSON.parse(text.replace(COMMENTS, '$1').replace(LAST_COMMAS, '$1').trim() || '{}');
