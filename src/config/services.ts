import { either, mapping, named, scalar, shellCommand, text } from './schema/values.ts';

const MAX_SERVICES = 16;

/** The variable that holds a service's port. */
export const portVariable = (name: string): string => `PITWALL_PORT_${name.toUpperCase().replaceAll('-', '_')}`;

const variables = named(scalar('text', (typed) => typed)).superRefine((env, context) => {
  const bad = Object.keys(env).find((name) => !/^(?!PITWALL_)[A-Za-z_]\w*$/.test(name));
  const message = 'must be named with letters, digits and "_", and must not start with PITWALL_.';
  if (bad !== undefined) context.addIssue({ code: 'custom', path: [bad], message });
});

const inFull = mapping({
  command: shellCommand,
  /** Without it, the service is ready once its port takes a connection. */
  ready: text('an address or a shell command').optional(),
  /** For gates, workers and services. `$PORT` stands for this service's port. */
  env: variables.default({}),
});

/** One with nothing else to say may be written as its command alone. */
const commandAlone = shellCommand.transform((command) => inFull.parse({ command }));
const service = either((input) => typeof input === 'string', commandAlone, inFull);

export const servicesSchema = named(service).transform((byName, context) => {
  const names = Object.keys(byName);
  for (const [index, name] of names.entries()) {
    const twin = names.slice(0, index).find((other) => portVariable(other) === portVariable(name));
    const message =
      (!/^[a-z][\w-]{0,39}$/i.test(name) &&
        'must be named with a letter, then up to 39 letters, digits, "-" or "_".') ||
      (twin && `would share ${portVariable(name)} with ${twin}. Rename one.`) ||
      (index === MAX_SERVICES && `is one too many: there may be ${MAX_SERVICES} services.`);
    if (message) context.addIssue({ code: 'custom', path: [name], message });
  }
  return Object.entries(byName).map(([name, settings]) => ({ name, ...settings }));
});
