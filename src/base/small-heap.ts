// For a process that lives long and makes much garbage, to import before all else: loading the rest grows the heap.
import { setFlagsFromString } from 'node:v8';

// V8 would let the heap grow fourfold between collections, and each git command forks all that the process has touched.
setFlagsFromString('--semi-space-growth-factor=1');
setFlagsFromString('--heap-growing-percent=20');
// Inlining takes the optimiser megabytes, which its threads then keep.
setFlagsFromString('--no-turbo-inlining');
