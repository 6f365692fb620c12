export { useDashboard, useStoreApi } from './use-dashboard.ts';
export { useKeys } from './use-keys.tsx';
export { useResource } from './use-resource.ts';
export { clamp, type Size, shareOf, useSize, useTerminalSize } from './use-size.ts';
