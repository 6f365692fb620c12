// Where each harness keeps skills and MCP servers, and what a worker gets of them as Pitwall launches it.
// The conformance suite holds every row against the real CLI.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { claudeStateFile } from './checkout-settings.ts';

export interface Place {
  /** A relative one is in the project's folder. */
  path: string;
  /** Why workers do not get what is there. */
  unused?: string;
}

/** `keys` lead to the table of servers in the file. */
export type ServerFile = Place & { keys: string[] };

export interface Places {
  /** Those of a role that writes. */
  tools: string[];
  skills: Place[];
  servers: ServerFile[];
}

const home = (path: string) => join(homedir(), path);
const folder = (variable: string, usual: string) => process.env[variable] || home(usual);
const at = (paths: string[], unused?: string): Place[] => paths.map((path) => ({ path, unused }));
const under = (key: string, paths: string[], unused?: string): ServerFile[] =>
  at(paths, unused).map((place) => ({ ...place, keys: [key] }));
const sharedSkills = () => [home('.agents/skills'), '.agents/skills'];

const PLACES: Record<string, (projectRoot: string) => Places> = {
  claude(projectRoot) {
    const settings = claudeStateFile();
    return {
      tools: ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'Bash', 'TaskCreate', 'TaskUpdate'],
      skills: at(
        [join(folder('CLAUDE_CONFIG_DIR', '.claude'), 'skills'), '.claude/skills'],
        'workers have no Skill tool',
      ),
      servers: [
        ...under('mcpServers', [settings, '.mcp.json']),
        { path: settings, keys: ['projects', projectRoot, 'mcpServers'] },
      ],
    };
  },

  codex() {
    const own = folder('CODEX_HOME', '.codex');
    return {
      tools: ['exec_command', 'write_stdin', 'apply_patch', 'view_image', 'web_search', 'update_plan'],
      skills: at([...sharedSkills(), join(own, 'skills'), '.codex/skills']),
      servers: [
        ...under('mcp_servers', [join(own, 'config.toml')]),
        ...under('mcp_servers', ['.codex/config.toml'], 'read only if Codex trusts the project'),
      ],
    };
  },

  gemini() {
    const base = folder('GEMINI_CLI_HOME', '');
    return {
      tools: [
        ...['read_file', 'list_directory', 'grep_search', 'glob', 'replace', 'write_file', 'run_shell_command'],
        ...['web_fetch', 'google_web_search'],
      ],
      skills: at(['.agents/skills', '.gemini/skills'].flatMap((path) => [join(base, path), path])),
      servers: under('mcpServers', [join(base, '.gemini/settings.json'), '.gemini/settings.json']),
    };
  },

  opencode() {
    const own = [join(folder('XDG_CONFIG_HOME', '.config'), 'opencode'), '.opencode'];
    const within = (folders: string[], ...names: string[]) =>
      folders.flatMap((each) => names.map((name) => join(each, name)));
    return {
      tools: ['read', 'grep', 'glob', 'edit', 'write', 'bash', 'webfetch', 'todowrite', 'skill'],
      skills: at([...within(own, 'skills', 'skill'), ...sharedSkills(), home('.claude/skills'), '.claude/skills']),
      servers: under('mcp', within([...own, '.'], 'opencode.json', 'opencode.jsonc')),
    };
  },

  pi() {
    const own = folder('PI_CODING_AGENT_DIR', '.pi/agent');
    return {
      tools: ['read', 'edit', 'write', 'bash'],
      skills: [
        ...at([join(own, 'skills'), home('.agents/skills')]),
        ...at(['.pi/skills', '.agents/skills'], "workers do not load a project's own"),
      ],
      servers: under('mcpServers', [join(own, 'mcp.json'), '.pi/mcp.json'], 'workers run without extensions'),
    };
  },

  omp() {
    const own = folder('PI_CODING_AGENT_DIR', '.omp/agent');
    const borrowed = ['.claude/skills', '.codex/skills', '.opencode/skills'];
    return {
      tools: ['read', 'grep', 'glob', 'edit', 'write', 'bash', 'todo'],
      skills: at([join(own, 'skills'), '.omp/skills', ...sharedSkills(), ...borrowed]),
      servers: [
        ...under('mcpServers', [join(own, 'mcp.json'), '.omp/mcp.json', '.mcp.json', 'mcp.json']),
        ...under('mcpServers', ['.cursor/mcp.json', '.gemini/settings.json']),
        ...under('mcp_servers', ['.codex/config.toml']),
        ...under('mcp', ['opencode.json']),
      ],
    };
  },

  builtin: () => ({ tools: ['read', 'search', 'list', 'edit', 'write', 'shell', 'todo'], skills: [], servers: [] }),
};

export const placesOf = (harness: string, projectRoot: string): Places | undefined =>
  Object.hasOwn(PLACES, harness) ? PLACES[harness]?.(projectRoot) : undefined;
