import type * as z from 'zod';
import { isRecord } from '../base/record.ts';
import { either, flag, oneOrMany, section, shellCommand } from './values.ts';

const plain = shellCommand.transform((command) => ({ command, exclusive: false }));
const marked = section({ command: shellCommand, exclusive: flag.default(false) });

// Any other set of keys is a command that holds ": " and has lost its quotes.
const isMarked = (input: unknown) => isRecord(input) && ('command' in input || 'exclusive' in input);

export const gatesSchema = oneOrMany(either(isMarked, marked, plain));

export const commandsOf = (gates: z.infer<typeof gatesSchema> = []): string[] => gates.map(({ command }) => command);
