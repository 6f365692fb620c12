import { Box } from 'ink';
import { useCallback } from 'react';
import { failure } from '../src/store/slices/feedback.ts';
import type { Dashboard } from '../src/store/state.ts';
import { Banners } from './chrome/Banners.tsx';
import { Footer } from './chrome/Footer.tsx';
import { Header } from './chrome/Header.tsx';
import { Tabs } from './chrome/Tabs.tsx';
import { LEAST, TooSmall } from './chrome/TooSmall.tsx';
import { WhyLine, whyRows } from './chrome/WhyLine.tsx';
import { OpenDialog } from './dialogs/OpenDialog.tsx';
import { useDashboard, useKeys, useSize, useStoreApi, useTerminalSize } from './hooks/index.ts';
import { DashboardContext } from './hooks/use-dashboard.ts';
import { Keyboard } from './hooks/use-keys.tsx';
import { handleInput, viewNamed } from './key-table.ts';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { Area, Fill } from './ui/index.ts';

const LEAST_VIEW_ROWS = 5;

export function App({ dashboard }: { dashboard: Dashboard }) {
  const size = useTerminalSize();
  const onError = useCallback((error: unknown) => dashboard.setState(failure(error)), [dashboard]);
  const onInput = useCallback(() => {
    const { inputs, feedback } = dashboard.getState();
    const stays = feedback?.kind === 'busy';
    dashboard.setState({ inputs: inputs + 1, lastInputAt: Date.now(), feedback: stays ? feedback : undefined });
  }, [dashboard]);

  return (
    <DashboardContext value={dashboard}>
      <Keyboard onInput={onInput} onError={onError}>
        <Area {...size}>{size.width < LEAST.width || size.height < LEAST.height ? <TooSmall /> : <Screen />}</Area>
      </Keyboard>
    </DashboardContext>
  );
}

function Screen() {
  const dashboard = useStoreApi();
  const size = useSize();
  const { name, title, Component } = viewNamed(useDashboard((state) => state.view));
  const dialog = useDashboard((state) => state.dialog?.request);
  useKeys((input) => handleInput(dashboard, input), { isActive: !dialog });

  return (
    <>
      <Box flexDirection="column" flexShrink={0}>
        <ErrorBoundary key={name} name="The header">
          <Header />
          <Tabs />
          <Banners />
        </ErrorBoundary>
      </Box>
      <Fill usuallyTaken={2}>
        <Fill usuallyTaken={whyRows(size) + 1} least={dialog ? LEAST_VIEW_ROWS : 1}>
          <ErrorBoundary key={name} name={`The ${title} view`}>
            <Component />
          </ErrorBoundary>
        </Fill>
        {dialog ? (
          <OpenDialog request={dialog} />
        ) : (
          <ErrorBoundary key={name} name="The footer">
            <WhyLine />
            <Footer />
          </ErrorBoundary>
        )}
      </Fill>
    </>
  );
}
