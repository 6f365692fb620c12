// Bedrock and Vertex take the user's login to a whole cloud, so a harness gets it only when it uses them.
import { join } from 'node:path';
import { inHome } from '../../../base/files/paths.ts';
import type { Env } from '../../../exec/environment.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import { urlHosts } from './parts.ts';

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
