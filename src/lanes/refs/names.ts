/** Safe as a file name and as one part of a ref. An errand's colon stays readable, since people see run IDs. */
export const escapeName = (name: string): string =>
  encodeURIComponent(name)
    .replaceAll('%3A', '@')
    .replace(/[~*!'()]|^\.|\.(?=\.|$|lock$)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export const unescapeName = (escaped: string): string => decodeURIComponent(escaped.replaceAll('@', ':'));
