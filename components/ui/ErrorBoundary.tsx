import { Component, type ReactNode } from 'react';
import { logUnexpected } from '../../src/base/error-log.ts';
import { messageOf } from '../../src/base/errors.ts';
import { Pane } from './Pane.tsx';
import { SafeText } from './SafeText.tsx';

interface Props {
  /** What is inside, such as "The Board view". */
  name: string;
  /** Shown with the fault, such as a way out. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Shows a fault in drawing in place of what has it, so that the rest of the dashboard goes on. */
export class ErrorBoundary extends Component<Props, { message?: string; log?: string }> {
  override state: { message?: string; log?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({ message: messageOf(error) });

  override componentDidCatch(error: unknown): void {
    this.setState({ log: logUnexpected(error) });
  }

  override render(): ReactNode {
    const { message, log } = this.state;
    if (message === undefined) return this.props.children;
    return (
      <>
        <Pane snug tone="bad" title={`${this.props.name} could not be drawn`}>
          <SafeText wrap={2}>{message}</SafeText>
          <SafeText wrap dimColor>
            The work is not affected. The stack is in {log}
          </SafeText>
        </Pane>
        {this.props.fallback}
      </>
    );
  }
}
