import { execaNode } from 'execa';

export default async function buildOnce() {
  await execaNode(new URL('../../scripts/build.js', import.meta.url), { stdio: 'inherit' });
}
