// A gate as it is run: no pipe hides a failure and no filter an empty run, in its command or in the scripts that it starts.

import { union } from '../../base/data.ts';
import { startedIn } from '../../runners/commands.ts';
import { commandsStarting, RUNNERS } from '../../runners/table.ts';
import { callsOf, type Script } from '../calls/calls.ts';
import { type Survey, surveyLane } from '../calls/survey.ts';
import { canBeCopied, isMakefile, withLaunchers, writeLaunchers, writeScriptShell } from './launchers.ts';
import { asWritten, withRecipesEdited } from './makefile.ts';
import { type Part, type Way, wayOf, withPartsMarked } from './parts.ts';
import { withoutHiddenFailures } from './pipes.ts';

export interface GuardedGate {
  script: string;
  env: Record<string, string>;
  parts: Part[];
}

type Edit = (text: string) => string;

const scriptsOf = (text: string, at: Survey): Script[] => callsOf(text, at).flatMap((call) => call.scripts ?? []);

/** `folder` is for the copies, and must be open to the gate. */
export function guardGate(command: string, cwd: string, folder: string): GuardedGate {
  const top = surveyLane(cwd);
  const scripts = scriptsOf(command, top);
  const all = [{ at: top, texts: [command] }, ...scripts];
  const texts = union(all.flatMap((script) => script.texts));
  const isCompound = RUNNERS.flatMap((runner) => commandsStarting(runner, startedIn(texts))).length > 1;
  const way = isCompound ? wayOfScripts(all) : 'lost';
  const guard = (text: string, parts: Part[], file?: string) =>
    withoutHiddenFailures(withPartsMarked(text, parts, way, false), { inFile: file !== undefined });

  const needsGuard = (script: Script) => edited(script, (text) => guard(text, [], script.file)) !== written(script);
  const leadsToGuard = (script: Script) =>
    [script, ...script.texts.flatMap((text) => scriptsOf(text, script.at))].some(needsGuard);
  const filed = byFile(scripts).filter(leadsToGuard);
  const files = filed.map(({ file }) => file);
  const launching: Edit = (text) => (files.length > 0 ? withLaunchers(text, files, folder) : text);

  const parts: Part[] = [];
  const hasSeveral = isCompound || startedIn([command]).filter(({ program }) => program !== 'cd').length > 1;
  const script = launching(
    withoutHiddenFailures(withPartsMarked(command, parts, hasSeveral ? 'straight' : 'lost', true)),
  );
  const copies = filed.map((each) => ({
    file: each.file,
    written: written(each),
    guarded: edited(each, (text) => launching(guard(text, parts, each.file))),
  }));
  if (copies.length > 0) writeLaunchers(folder, copies);
  const ofPackages = scripts.filter(({ name }) => name !== undefined);
  const changed = union(ofPackages.flatMap((each) => each.texts))
    .map((text) => ({ written: text, guarded: launching(guard(text, parts)) }))
    .filter(({ written, guarded }) => written !== guarded);
  const namesShell = [top, ...ofPackages.map(({ at }) => at)].some((at) => /^script-shell/m.test(at.read('.npmrc')));
  const env: GuardedGate['env'] =
    changed.length > 0 && !namesShell ? { npm_config_script_shell: writeScriptShell(folder, changed) } : {};
  return { script, env, parts: parts.map((part) => ({ ...part, text: asWritten(part.text) })) };
}

/** A script cannot tell who started it, so the worst way holds for all. */
function wayOfScripts(all: Script[]): Way {
  const ways = all.flatMap(({ at, texts }) =>
    texts.map((text) => wayOf(text, (each) => scriptsOf(each, at).length > 0)),
  );
  return (['lost', 'piped'] as const).find((way) => ways.includes(way)) ?? 'straight';
}

/** One for each file, with all that is run of it. */
function byFile(scripts: Script[]): (Script & { file: string })[] {
  const found = new Map<string, Script & { file: string }>();
  for (const { at, texts, file } of scripts) {
    const key = `${at.folder}/${file}`;
    if (file) found.set(key, { at, file, texts: union(found.get(key)?.texts ?? [], texts) });
  }
  return [...found.values()].filter((script) => isMakefile(script.file) || canBeCopied(written(script)));
}

const written = ({ at, texts, file }: Script): string => (file ? at.read(file) : texts.join('\n'));

function edited(script: Script, edit: Edit): string {
  const { file, texts } = script;
  return file && isMakefile(file) ? withRecipesEdited(written(script), texts, edit) : texts.map(edit).join('\n');
}
