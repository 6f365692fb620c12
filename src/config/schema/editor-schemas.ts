// What the build makes of the settings' schema: JSON Schemas for editors, and the defaults.

import { profilesSchema } from '../roles/profiles.ts';
import { type Settings, settingsSchema, USER_ONLY } from './settings.ts';
import { type JsonSchema, orNothing, toJsonSchema } from './values.ts';

export function editorSchemas() {
  const user = toJsonSchema(settingsSchema);
  const inProject = Object.entries(user.properties ?? {}).filter(([key]) => !USER_ONLY.some((own) => own === key));
  return {
    config: whole("A project's Pitwall settings", { ...user, properties: Object.fromEntries(inProject) }),
    'user-config': whole('Your own Pitwall settings', user),
    profiles: whole('Pitwall profiles', toJsonSchema(profilesSchema)),
  };
}

/** Read as a file that set each of them would be. */
export const defaultSettings = (): Settings => settingsSchema.parse(writtenDefaults(toJsonSchema(settingsSchema)));

function writtenDefaults({ default: usual, anyOf = [], properties = anyOf[0]?.properties ?? {} }: JsonSchema): unknown {
  if (usual !== undefined) return String(usual);
  const all = Object.entries(properties).map(([key, form]) => [key, writtenDefaults(form as JsonSchema)]);
  const set = all.filter(([, value]) => value !== undefined);
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}

/** Links into the manual lead nowhere from an editor. */
function whole(title: string, form: JsonSchema): string {
  const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title, ...orNothing(form) };
  const unlinked = (key: string, value: unknown) =>
    key === 'description' && typeof value === 'string' ? value.replace(/\[([^\]]+)\]\(\S+?\)/g, '$1') : value;
  return `${JSON.stringify(schema, unlinked)}\n`;
}
