export { useDashboard, useResource, useStoreApi } from './use-dashboard.ts';
export { useKeys } from './use-keys.tsx';
export { clamp, type Size, shareOf, useSize, useTerminalSize } from './use-size.ts';
