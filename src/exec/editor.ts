/** Gives the editor the terminal, and resolves with its exit status. As in git, `editor` may hold arguments. */
export async function runEditor(editor: string, args: string[]): Promise<number> {
  const { launch } = await import('./launch.ts');
  const { exitCode } = await launch({ argv: ['/bin/sh', '-c', `${editor} "$@"`, 'sh', ...args] }, { stdio: 'inherit' });
  return exitCode ?? 1;
}
