import { useEffect, useEffectEvent } from 'react';
import { dropResource, loadResource, type Resource } from '../../src/store/slices/resources.ts';
import { useDashboard, useStoreApi } from './use-dashboard.ts';

const PENDING = { done: false };

/**
 * Loads something after the frame is drawn; `key` names it, and with none nothing is loaded.
 * It is forgotten once it is out of sight, unless it is to be kept.
 */
export function useResource<Value>(key: string | undefined, load: () => Value | Promise<Value>, { keep = false } = {}) {
  const dashboard = useStoreApi();
  const resource = useDashboard(({ resources }) => (key && resources[key]) || PENDING);
  const start = useEffectEvent(load);
  useEffect(() => {
    const timer = key && !resource.done ? setImmediate(loadResource, dashboard, key, start) : undefined;
    return () => clearImmediate(timer);
  }, [dashboard, key, resource.done]);
  useEffect(() => (key && !keep ? () => dropResource(dashboard, key) : undefined), [dashboard, key, keep]);
  return resource as Resource<Value>;
}
