// An empty home with a folder for a project, and the way to run programs there.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

export function makeSandbox(PATH = process.env.PATH, PITWALL_SANDBOX = 'off') {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall-bench-')));
  const options = { cwd: join(home, 'shop'), env: { PATH, HOME: home, LANG: 'C.UTF-8', PITWALL_SANDBOX } };
  const write = (path, text) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  };
  const remove = () => rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  write('.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n');
  return { home, options, write, remove, run: execa({ ...options, extendEnv: false }) };
}
