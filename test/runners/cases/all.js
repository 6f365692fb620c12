import { cargo } from './cargo.js';
import { dotnet } from './dotnet.js';
import { go } from './go.js';
import { gradle } from './gradle.js';
import { jest } from './jest.js';
import { maven } from './maven.js';
import { phpunit } from './phpunit.js';
import { pytest } from './pytest.js';
import { rspec } from './rspec.js';
import { unittest } from './unittest.js';
import { vitest } from './vitest.js';

export const RECORDED = { cargo, dotnet, go, gradle, jest, maven, phpunit, pytest, rspec, unittest, vitest };
