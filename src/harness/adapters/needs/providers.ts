// The keys and hosts of model providers, by the names that the harnesses give them.
import { join } from 'node:path';
import { inHome } from '../../../base/files/paths.ts';
import { isNamedBy } from '../../../config/access.ts';
import type { Env } from '../../../exec/environment.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import { together, urlHosts } from './parts.ts';

const ANTHROPIC = 'api.anthropic.com platform.claude.com console.anthropic.com';
const CHATGPT = 'chatgpt.com auth.openai.com';

/** Any provider also has NAME_API_KEY and NAME_BASE_URL. */
const KNOWN: Record<string, [hosts: string, secrets?: string]> = {
  anthropic: [ANTHROPIC, 'ANTHROPIC_AUTH_TOKEN ANTHROPIC_OAUTH_TOKEN'],
  openai: [`api.openai.com ${CHATGPT}`],
  'openai-codex': [CHATGPT, 'OPENAI_CODEX_OAUTH_TOKEN'],
  google: ['generativelanguage.googleapis.com', 'GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY'],
  'google-gemini-cli': ['cloudcode-pa.googleapis.com oauth2.googleapis.com www.googleapis.com'],
  openrouter: ['openrouter.ai'],
  opencode: ['opencode.ai'],
  'opencode-go': ['opencode.ai', 'OPENCODE_API_KEY'],
  // GITHUB_TOKEN would do too, but it opens the user's repositories.
  'github-copilot': ['*.githubcopilot.com api.github.com', 'COPILOT_GITHUB_TOKEN'],
  azure: ['*.openai.azure.com *.cognitiveservices.azure.com *.services.ai.azure.com', 'AZURE_OPENAI_API_KEY'],
  xai: ['api.x.ai auth.x.ai'],
  groq: ['api.groq.com'],
  cerebras: ['api.cerebras.ai'],
  deepseek: ['api.deepseek.com'],
  mistral: ['api.mistral.ai'],
  together: ['api.together.ai api.together.xyz'],
  fireworks: ['api.fireworks.ai'],
  huggingface: ['router.huggingface.co', 'HF_TOKEN'],
  nvidia: ['integrate.api.nvidia.com'],
  vercel: ['ai-gateway.vercel.sh', 'AI_GATEWAY_API_KEY'],
  zai: ['api.z.ai', 'ZHIPU_API_KEY'],
  moonshot: ['api.moonshot.ai api.moonshot.cn'],
  kimi: ['api.kimi.com auth.kimi.com'],
  minimax: ['api.minimax.io api.minimaxi.com'],
  ollama: ['localhost:11434'],
  'ollama-cloud': ['ollama.com', 'OLLAMA_API_KEY'],
  lmstudio: ['localhost:1234'],
  'llama.cpp': ['localhost:8080'],
};

const ALIASES: Record<string, string> = { gemini: 'google', 'lm-studio': 'lmstudio' };

const VARIANT = '(ai)?(-(ai|cn|code|coding|for|plan|enterprise|gateway|openai|responses))*';

const MAKERS: [model: RegExp, provider: string][] = [
  [/^(claude|sonnet|opus|haiku)/, 'anthropic'],
  [/^(gpt|o\d|codex)/, 'openai'],
  [/^gemini/, 'google'],
  [/^grok/, 'xai'],
  [/^deepseek/, 'deepseek'],
];

/** The part before the slash, or else the model's maker. */
export const likelyProvider = (model = ''): string | undefined =>
  /^([^/]+)\//.exec(model)?.[1] ?? MAKERS.find(([pattern]) => pattern.test(model))?.[1];

/** With no model named, a harness takes a provider that it finds a key for. */
export const providerWithKey = (): string | undefined =>
  Object.keys(KNOWN).find((provider) =>
    Object.keys(process.env).some((name) => isNamedBy(needsOfProvider(provider).secrets ?? [], name)),
  );

export function needsOfProvider(provider: string | undefined, env: Env = process.env): HarnessNeeds {
  if (!provider) return {};
  if (provider.includes('bedrock')) return bedrock(env);
  if (provider.includes('vertex')) return vertex(env);
  // Plans and regions are named after their provider, as in zai-coding-plan and moonshotai-cn.
  const names = Object.keys(KNOWN);
  const family = [provider, ALIASES[provider]].find((name) => name && names.includes(name));
  const known = family ?? names.find((name) => new RegExp(`^${name}${VARIANT}$`).test(provider));
  const [hosts, secrets] = (known && KNOWN[known]) || [];
  const prefixes = [provider, known ?? provider].map((name) => name.toUpperCase().replace(/\W/g, '_'));
  const moved = [
    ...prefixes.flatMap((prefix) => [env[`${prefix}_BASE_URL`], env[`${prefix}_API_BASE`]]),
    known === 'google' && env.GOOGLE_GEMINI_BASE_URL,
    known === 'azure' && env.AZURE_OPENAI_BASE_URL,
    known === 'ollama' && env.OLLAMA_HOST?.replace(/^(?!\w+:\/\/)/, 'http://'),
  ];
  return together(
    { hosts: hosts?.split(' '), secrets: secrets?.split(' ') },
    { hosts: urlHosts(...moved), secrets: prefixes.flatMap((prefix) => [`${prefix}_API_KEY`, `${prefix}_BASE_URL`]) },
  );
}

// Bedrock and Vertex take the user's login to a whole cloud, so a harness gets it only when it uses them.

export function bedrock(env: Env): HarnessNeeds {
  // A profile may name any region, and single sign-on has one of its own.
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const services = ['bedrock', 'bedrock-runtime', 'sts', 'oidc', 'portal.sso'];
  const endpoints = Object.keys(env).filter((name) => name.startsWith('AWS_ENDPOINT_URL'));
  return {
    secrets: ['AWS_*'],
    hosts: urlHosts(
      ...services.map((service) => `https://${service}.${region}.amazonaws.com`),
      `https://bedrock-mantle.${region}.api.aws`,
      'https://sts.amazonaws.com',
      ...endpoints.map((name) => env[name]),
    ),
    read: [
      env.AWS_CONFIG_FILE || inHome('.aws/config'),
      env.AWS_SHARED_CREDENTIALS_FILE || inHome('.aws/credentials'),
      ...(env.AWS_WEB_IDENTITY_TOKEN_FILE ? [env.AWS_WEB_IDENTITY_TOKEN_FILE] : []),
    ],
    write: [inHome('.aws/sso/cache'), inHome('.aws/login/cache')],
  };
}

/** Google's refresh tokens do not change, so nothing need be written. */
export function googleCloud(env: Env): HarnessNeeds {
  const usual = join(env.CLOUDSDK_CONFIG || inHome('.config/gcloud'), 'application_default_credentials.json');
  return {
    secrets: ['GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_CLOUD_*', 'GOOGLE_VERTEX_*', 'GOOGLE_API_KEY'],
    hosts: ['oauth2.googleapis.com', 'sts.googleapis.com', 'iamcredentials.googleapis.com'],
    read: [env.GOOGLE_APPLICATION_CREDENTIALS || usual],
  };
}

export function vertex(env: Env): HarnessNeeds {
  const regions = Object.keys(env).filter((name) =>
    /^(CLOUD_ML_REGION|(GOOGLE_\w+|VERTEX)_LOCATION|VERTEX_REGION_\w+)$/.test(name),
  );
  const login = googleCloud(env);
  const regional = [...regions.map((name) => env[name]), 'us-central1', 'us-east5'].map(
    (region) => `https://${region}-aiplatform.googleapis.com`,
  );
  const wider = ['aiplatform', 'aiplatform.us.rep', 'aiplatform.eu.rep'].map((name) => `${name}.googleapis.com`);
  return { ...login, hosts: [...(login.hosts ?? []), ...wider, ...urlHosts(...regional, env.GOOGLE_VERTEX_BASE_URL)] };
}
