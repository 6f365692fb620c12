export interface Suggestion {
  kind: 'skills' | 'servers';
  /** By which it can be found. */
  name: string;
  lets: string;
  /** Dependencies in a manifest, or files, that it fits. */
  needs?: string[];
  files?: RegExp;
  /** In the name or command of one that does the same. */
  like: RegExp;
}

const FRONT_ENDS = ['react-dom', 'vue', 'svelte', 'solid-js', 'astro', 'next', 'nuxt', '@angular/core'];
const SQL_DRIVERS = [
  ...['pg', 'postgres', 'mysql2', 'better-sqlite3', 'psycopg', 'psycopg2', 'psycopg2-binary', 'asyncpg', 'pymysql'],
  ...['sqlalchemy', 'sqlx', 'diesel', 'github.com/jackc/pgx/v5', 'github.com/lib/pq', 'github.com/go-sql-driver/mysql'],
];

const SERVERS: Omit<Suggestion, 'kind'>[] = [
  {
    name: '@playwright/mcp',
    lets: 'use the pages in a browser',
    needs: [...FRONT_ENDS, '@playwright/test', 'playwright'],
    like: /playwright|chrome-devtools|puppeteer/i,
  },
  {
    name: 'next-devtools-mcp',
    lets: "read the dev server's errors and routes",
    needs: ['next'],
    like: /next-devtools/i,
  },
  { name: '@sveltejs/mcp', lets: 'check components and read the docs', needs: ['svelte'], like: /svelte/i },
  { name: '@angular/cli mcp', lets: "read Angular's docs", needs: ['@angular/core'], like: /angular/i },
  {
    name: '@bytebase/dbhub',
    lets: "read a development database's schema",
    needs: SQL_DRIVERS,
    like: /dbhub|postgres|mysql|sqlite/i,
  },
  {
    name: 'mongodb-mcp-server',
    lets: "read a development database's collections",
    needs: ['mongodb', 'mongoose', 'pymongo'],
    like: /mongo/i,
  },
  { name: 'gopls mcp', lets: 'find references and diagnostics', files: /(^|\/)go\.mod$/, like: /gopls/i },
  { name: 'hashicorp/terraform-mcp-server', lets: 'look up providers and modules', files: /\.tf$/, like: /terraform/i },
];

const SKILLS: Omit<Suggestion, 'kind'>[] = [
  {
    name: 'webapp-testing from anthropics/skills',
    lets: 'test a web app with Playwright',
    needs: [...FRONT_ENDS, 'django', 'flask', 'rails'],
    like: /webapp-testing|playwright/i,
  },
  {
    name: 'react-best-practices from vercel-labs/agent-skills',
    lets: "avoid React's slow patterns",
    needs: ['react', 'next'],
    like: /react-best/i,
  },
  {
    name: 'mcp-builder from anthropics/skills',
    lets: 'design MCP tools',
    needs: ['@modelcontextprotocol/sdk', 'fastmcp'],
    like: /mcp-builder/i,
  },
];

export const CATALOGUE: Suggestion[] = [
  ...SERVERS.map((each) => ({ kind: 'servers' as const, ...each })),
  ...SKILLS.map((each) => ({ kind: 'skills' as const, ...each })),
];
