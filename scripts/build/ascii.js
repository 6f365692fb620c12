// V8 keeps a program's source, and takes two bytes for each character if a single one needs them.
import { transform } from 'esbuild';

export async function inAscii(source) {
  // esbuild escapes all but regular expressions and raw templates, and an escape would change the latter.
  const { code } = await transform(source, {
    supported: { 'template-literal': false },
    minifyWhitespace: true,
    // Node prints the line on which a program crashes.
    lineLimit: 400,
  });
  return code.replace(/\\[ -~]|\\?([\x80-\uffff])/g, (whole, mark) =>
    mark ? `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}` : whole,
  );
}
