import { useStdin } from 'ink';
import { createContext, type ReactNode, type RefObject, useContext, useEffect, useLayoutEffect, useRef } from 'react';
import { decodeInput, type Input } from '../terminal/keyboard.ts';

/** It answers `'typed'` if it only added the key to a text, so that more letters need not wait for a frame. */
type Handler = (input: Input) => unknown;

const KeysContext = createContext<RefObject<Handler | undefined>>({ current: undefined });

/** Like Ink's `useInput`, with pastes and the wheel. One component has the keyboard at a time. */
export function useKeys(handler: Handler, { isActive = true } = {}): void {
  const holder = useContext(KeysContext);
  useLayoutEffect(() => {
    if (!isActive) return;
    holder.current = handler;
    return () => {
      if (holder.current === handler) holder.current = undefined;
    };
  });
}

interface Props {
  onInput?(): void;
  onError?(error: unknown): void;
  children: ReactNode;
}

/** Hands each input to `useKeys` once the one before has been drawn, so that a key acts on what is on the screen. */
export function Keyboard({ onInput, onError, children }: Props) {
  const { stdin } = useStdin();
  const holder = useRef<Handler>(undefined);

  useEffect(() => {
    const queue: Input[] = [];
    let next: NodeJS.Immediate | undefined;

    function handle(input: Input): unknown {
      onInput?.();
      try {
        const result = holder.current?.(input);
        return result instanceof Promise ? result.catch(onError) : result;
      } catch (error) {
        return onError?.(error);
      }
    }

    function serve() {
      let input = queue.shift();
      next = input && setImmediate(serve);
      while (input && handle(input) === 'typed' && queue[0] && 'text' in queue[0]) input = queue.shift();
    }

    const decode = decodeInput((input) => {
      const last = queue.at(-1);
      if ('wheel' in input && last && 'wheel' in last) last.wheel += input.wheel;
      else queue.push(input);
      if (!next) serve();
    });
    stdin.on('data', decode);
    return () => {
      stdin.off('data', decode);
      clearImmediate(next);
    };
  }, [stdin, onInput, onError]);

  return <KeysContext value={holder}>{children}</KeysContext>;
}
