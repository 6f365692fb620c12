export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

export const without = (list: string[], ...unwanted: string[]): string[] =>
  list.filter((each) => !unwanted.includes(each));
