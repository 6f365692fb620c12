export { Area, Fill } from './Area.tsx';
export * from './format.ts';
export { KeyHints } from './KeyHints.tsx';
export { List, POINTER } from './List.tsx';
export { Pane, useInside } from './Pane.tsx';
export { Fact, Item, SafeText, Section } from './SafeText.tsx';
export { ScrollBox } from './ScrollBox.tsx';
export { Excerpt, ScrollText } from './ScrollText.tsx';
export { colorOf, MARK } from './theme.ts';
