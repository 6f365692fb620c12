import { conditionOf } from '../../src/store/selectors/condition.ts';
import { useDashboard, useKeys, useSize, useStoreApi } from '../hooks/index.ts';
import { SafeText } from '../ui/index.ts';
import { CONDITIONS } from './Header.tsx';

export const LEAST = { width: 60, height: 16 };

/** Nothing may be chosen unseen, so it takes only the key to quit. */
export function TooSmall() {
  const { host } = useStoreApi();
  const { width, height } = useSize();
  const condition = useDashboard(conditionOf);
  useKeys((input) => 'key' in input && ['q', 'ctrl+c'].includes(input.key) && host.quit());
  return (
    <>
      <SafeText wrap>{`Too small: ${width}×${height}. Pitwall needs ${LEAST.width}×${LEAST.height}.`}</SafeText>
      <SafeText wrap>{`${CONDITIONS[condition].mark} ${condition} · q quit`}</SafeText>
    </>
  );
}
