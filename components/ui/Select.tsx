import { Box } from 'ink';
import { isValidElement, type ReactElement } from 'react';
import { widest } from '../../src/base/styled/lines.ts';
import type { Styled } from '../../src/base/styled/style.ts';
import { clamp, useSize } from '../hooks/use-size.ts';
import { Area } from './Area.tsx';
import { POINTER, POINTER_MARK } from './List.tsx';
import { SafeText } from './SafeText.tsx';

export interface SelectOption {
  label: string;
  detail?: Styled | ReactElement;
}

const GAP = 3;

/** `cursor` is the option under the pointer. With none, they are only suggestions. */
export function Select({ options, cursor, height }: { options: SelectOption[]; cursor?: number; height: number }) {
  const width = useSize().width - POINTER;
  const top = clamp((cursor ?? 0) - Math.floor(height / 2), 0, options.length - height);
  const labelWidth = Math.min(widest(options.map(({ label, detail }) => !!detail && label)), width);
  return (
    <Box flexDirection="column" height={height}>
      {options.slice(top, top + height).map(({ label, detail }, offset) => (
        <Box key={top + offset} height={1}>
          <SafeText width={POINTER}>{top + offset === cursor && POINTER_MARK}</SafeText>
          <SafeText width={detail ? labelWidth : width} bold={top + offset === cursor}>
            {label}
          </SafeText>
          {detail && (
            <Box marginLeft={GAP}>
              <Area width={Math.max(0, width - labelWidth - GAP)}>
                {isValidElement(detail) ? detail : <SafeText dimColor>{detail as Styled}</SafeText>}
              </Area>
            </Box>
          )}
        </Box>
      ))}
    </Box>
  );
}
