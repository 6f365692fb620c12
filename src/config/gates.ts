import type * as z from 'zod';
import { isRecord } from '../base/yaml-read.ts';
import { either, flag, listOf, section, text } from './values.ts';

const command = text('a shell command');
const plain = command.transform((command) => ({ command, exclusive: false }));
const marked = section({ command, exclusive: flag.default(false) });

// Any other set of keys is a command that holds ": " and has lost its quotes.
const isMarked = (input: unknown) => isRecord(input) && ('command' in input || 'exclusive' in input);

export const gatesSchema = listOf(either(isMarked, marked, plain));

export const commandsOf = (gates: z.infer<typeof gatesSchema> = []): string[] => gates.map(({ command }) => command);
