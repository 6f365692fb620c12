// Prints as many lines a second as the file in its argument says, each one different.
import { readFileSync } from 'node:fs';

let printed = 0;
let last = performance.now();
console.log('Ready.');
setInterval(() => {
  const now = performance.now();
  const count = Math.round((Number(readFileSync(process.argv[2], 'utf8')) * (now - last)) / 1000);
  last = now;
  const line = () =>
    `Line ${++printed}: compiled src/part-${printed % 997}.ts and checked it against the parts before it\n`;
  if (count > 0) process.stdout.write(Array.from({ length: count }, line).join(''));
}, 20);
