import { Box, Text } from 'ink';
import { useState } from 'react';
import { createStore, useStore } from 'zustand';
import type { Offer, OfferAnswer } from '../src/base/offer.ts';
import { type Line, linesOf, wrap } from '../src/base/styled/lines.ts';
import { accent, bold, dim } from '../src/base/styled/style.ts';
import { plural } from '../src/base/text.ts';
import { clamp, useKeys, useSize, useTerminalSize } from './hooks/index.ts';
import { Keyboard } from './hooks/use-keys.tsx';
import { Area, colorOf, KeyHints, MARK, Pane, SafeText } from './ui/index.ts';
import { Select } from './ui/List.tsx';
import { Rows } from './ui/SafeText.tsx';

interface Props {
  offer: Offer;
  /** Without an answer, the user has quit. */
  onAnswer(answer?: OfferAnswer): void;
}

const MOST_WIDTH = 100;
const ROWS_AROUND_TEXT = 10;

/** The screen before the dashboard: one offer, with yes, no and perhaps an edit. */
export function Welcome(props: Props) {
  const { width, height } = useTerminalSize();
  return (
    <Keyboard>
      <Area width={Math.min(width, MOST_WIDTH)} height={height}>
        <Box paddingLeft={1} columnGap={2} marginBottom={1}>
          <SafeText>{bold(accent('pitwall'))}</SafeText>
          <Text dimColor wrap="truncate">
            supervises coding agents, and lands only what it has proved
          </Text>
        </Box>
        <Question {...props} />
        <KeyHints hints={Object.entries({ enter: 'choose', '↑↓': 'move' })} last={[['q', 'quit']]} />
      </Area>
    </Keyboard>
  );
}

function Question({ offer, onAnswer }: Props) {
  // React draws a store's change before the next key is served, and `useState`'s only later.
  const [store] = useState(() => createStore(() => ({ cursor: offer.wary ? 1 : 0, top: 0 })));
  const { cursor, top: wanted } = useStore(store);
  const size = useSize();
  const [width, height] = [size.width - 4, Math.max(0, size.height - ROWS_AROUND_TEXT)];
  const rows = offerLines(offer).flatMap((line) => wrap(line, width));
  const last = Math.max(0, rows.length - height);
  const top = Math.min(wanted, last);
  const options: { label: string; answer: OfferAnswer }[] = [
    { label: offer.action, answer: true },
    ...(offer.edit ? [{ label: 'Edit the settings first', answer: 'edit' as const }] : []),
    { label: offer.otherwise ?? 'Quit', answer: false },
  ];

  useKeys((input) => {
    const key = 'key' in input ? input.key : '';
    if (['up', 'k', 'down', 'j'].includes(key))
      store.setState({ cursor: clamp(cursor + (key === 'up' || key === 'k' ? -1 : 1), 0, options.length - 1) });
    if (key === 'pgup' || key === 'pgdn')
      store.setState({ top: clamp(top + (key === 'pgup' ? -height : height), 0, last) });
    if (key === 'enter') onAnswer(options[cursor]?.answer);
    if (['q', 'esc', 'ctrl+c'].includes(key)) onAnswer();
  });

  return (
    <Pane snug title={offer.title} tone="accent">
      <Rows rows={rows.slice(top, top + height)} width={width} />
      <Box height={1} paddingLeft={2}>
        {top < last && <Text color={colorOf('warn')}>{plural(last - top, 'more line')}: pgdn shows them</Text>}
      </Box>
      <Select options={options} cursor={cursor} height={3} onPoint={(cursor) => store.setState({ cursor })} />
    </Pane>
  );
}

function offerLines({ text, facts = [], notes = [] }: Offer): Line[] {
  const sections: Line[][] = [
    [text],
    facts.map(([name, value]) => ({ lead: dim(`  ${name.padEnd(10)}`), body: value })),
    ...notes.map((note) => linesOf(note).map((body, row) => ({ lead: row ? '  ' : [MARK.waiting, ' '], body }))),
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines) => ['', ...lines]);
}
