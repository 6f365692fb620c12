/** Safe as a file name and as one part of a ref; `decodeURIComponent` undoes it. */
export const escapeName = (name: string): string =>
  encodeURIComponent(name).replace(/[~*!'()]|^\.|\.(?=\.|$|lock$)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
