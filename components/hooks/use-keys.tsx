import { type DOMElement, useStdin } from 'ink';
import {
  createContext,
  type ReactNode,
  type RefObject,
  useContext,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { decodeInput, type Input, type Point } from '../terminal/keyboard.ts';
import { boundsOf, holdsPoint } from './use-size.ts';

/** It answers `'typed'` if it only added the key to a text, so that more letters need not wait for a frame. */
type Handler = (input: Input) => unknown;

/** A handler's answer that keeps later inputs waiting until its work is done. */
export class Hold {
  readonly work: Promise<unknown>;

  constructor(work: unknown) {
    this.work = Promise.resolve(work);
  }
}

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

/** The point is counted from the box's corner. */
type ClickHandler = (point: Point) => unknown;
type Targets = Map<RefObject<DOMElement | null>, ClickHandler>;

const ClicksContext = createContext<Targets>(new Map());

/** Gives the `ref` for a box that takes clicks. Of boxes within each other, the innermost gets a click. */
export function useClick(handler: ClickHandler): RefObject<DOMElement | null> {
  const targets = useContext(ClicksContext);
  const ref = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    targets.set(ref, handler);
    return () => void targets.delete(ref);
  });
  return ref;
}

function click(targets: Targets, point: Point): unknown {
  const [hit] = [...targets]
    .map(([ref, handler]) => ({ ...boundsOf(ref.current), handler }))
    .filter((box) => holdsPoint(box, point))
    .sort((a, b) => a.width * a.height - b.width * b.height);
  return hit?.handler({ x: point.x - hit.left, y: point.y - hit.top });
}

type Queued = Input | { click: Point };

interface Props {
  onInput?(): void;
  onError?(error: unknown): void;
  children: ReactNode;
}

/** Hands each input to `useKeys` once the one before has been drawn, so that a key acts on what is on the screen. */
export function Keyboard({ onInput, onError, children }: Props) {
  const { stdin } = useStdin();
  const holder = useRef<Handler>(undefined);
  const [targets] = useState<Targets>(() => new Map());

  useEffect(() => {
    const queue: Queued[] = [];
    let next: NodeJS.Immediate | undefined;

    function handle(input: Queued): unknown {
      onInput?.();
      try {
        const result = 'click' in input ? click(targets, input.click) : holder.current?.(input);
        return result instanceof Promise ? result.catch(onError) : result;
      } catch (error) {
        return onError?.(error);
      }
    }

    function serve() {
      const input = queue.shift();
      next = input && setImmediate(serve);
      let result = input && handle(input);
      while (result === 'typed' && queue[0] && 'text' in queue[0]) result = handle(queue.shift() as Input);
      if (!(result instanceof Hold)) return;
      // `next` stays set, so that no new input is served meanwhile.
      clearImmediate(next);
      result.work.catch(onError).then(() => {
        next = setImmediate(serve);
      });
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
  }, [stdin, targets, onInput, onError]);

  return (
    <KeysContext value={holder}>
      <ClicksContext value={targets}>{children}</ClicksContext>
    </KeysContext>
  );
}
