#!/usr/bin/env node
import { version } from '../base/package.ts';

console.log(version());
