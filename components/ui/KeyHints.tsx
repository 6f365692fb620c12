import { Box, Text } from 'ink';
import { useSize } from '../hooks/index.ts';
import { colorOf } from './theme.ts';

export type KeyHint = [key: string, label: string];

const widthOf = (hints: KeyHint[]): number =>
  hints.reduce((sum, [key, label]) => sum + key.length + label.length + 3, 0);

/** A footer: as many of `hints` as fit, and always `last`. */
export function KeyHints({ hints, last = [] }: { hints: KeyHint[]; last?: KeyHint[] }) {
  const { width } = useSize();
  const shown: KeyHint[] = [];
  for (const hint of hints) if (widthOf([...shown, hint, ...last]) < width) shown.push(hint);
  const spoken = [...hints, ...last].map((hint) => hint.join(' ')).join(', ');
  return (
    <Box paddingLeft={1} columnGap={2} height={1} flexShrink={0} aria-label={`Keys: ${spoken}`}>
      {[...shown, ...last].map(([key, label]) => (
        <Text key={key} wrap="truncate">
          <Text bold color={colorOf('accent')}>
            {key}
          </Text>{' '}
          <Text dimColor>{label}</Text>
        </Text>
      ))}
    </Box>
  );
}
