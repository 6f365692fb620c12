import { Box, Spacer, Text } from 'ink';
import { plural } from '../../src/base/text.ts';
import { useDashboard, useSize } from '../hooks/index.ts';
import { VIEWS } from '../key-table.ts';
import { colorOf } from '../ui/index.ts';

export function Tabs() {
  const { width } = useSize();
  const current = useDashboard((state) => state.view);
  const isHelp = useDashboard(({ view, reading }) => view === 'reader' && reading?.kind === 'help');
  const questions = useDashboard(({ files }) => files.state.questions.length);
  const isSandboxed = useDashboard(({ files: { sandbox } }) => sandbox.isOn && !sandbox.fault);

  const tabs = VIEWS.filter(({ opens, name }) => opens || name === current).map(({ name, opens, title }) => ({
    key: opens?.[0],
    label: [opens?.[0], isHelp && name === current ? 'Help' : title].filter(Boolean).join(' '),
    title,
    isCurrent: name === current,
  }));
  const sandbox = isSandboxed ? 'sandbox' : 'no sandbox';
  const asks = `${plural(questions, 'question')} for you`;
  const badge = questions > 0 ? ` ! ${width >= 100 ? asks : questions} ` : '';
  const hasTitles =
    tabs.reduce((sum, { label }) => sum + label.length + 2, 0) + `${sandbox}${badge && ` ${badge}`}`.length + 3 <=
    width;

  return (
    <Box paddingRight={1} height={1}>
      {tabs.map(({ key, label, title, isCurrent }) =>
        isCurrent ? (
          <Text key={title} bold inverse color={colorOf('accent')} aria-label={`View: ${label}.`}>{` ${label} `}</Text>
        ) : (
          <Text key={title} aria-hidden>
            <Text color={colorOf('accent')}> {key} </Text>
            {hasTitles && <Text dimColor>{title} </Text>}
          </Text>
        ),
      )}
      <Spacer />
      <Box columnGap={1} flexShrink={0}>
        <Text dimColor={isSandboxed} color={colorOf(isSandboxed ? undefined : 'warn')}>
          {sandbox}
        </Text>
        {badge && (
          <Text bold inverse color={colorOf('warn')} aria-label={asks}>
            {badge}
          </Text>
        )}
      </Box>
    </Box>
  );
}
