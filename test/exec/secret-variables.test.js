import { expect, test } from 'vitest';
import { isSecretVariable } from '../../src/base/secrets/variables.ts';

const pairOf = (line) => line.split(/=(.*)/s).slice(0, 2);

test.each([
  ...['GITHUB_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'AWS_ACCESS_KEY_ID', 'PGPASSWORD', 'NPM_TOKEN', 'SENTRY_DSN'],
  ...['SLACK_WEBHOOK_URL', 'npm_config__authToken', 'npm_config__auth', 'MYSQL_PWD', 'SMTP_PASS', 'OPENAI_APIKEY'],
])('%s is withheld for its name', (name) => expect(isSecretVariable(name, 'made-up')).toBe(true));

test.each([
  'DATABASE_URL=postgres://app:pw@db.invalid/shop',
  'CACHE=redis://:pw@localhost.invalid',
  'STORE=Server=db.invalid;Password=pw',
  `ANYTHING=${'ghp'}_${'a1B2'.repeat(9)}`,
  ...['DB=app:m4de-Up9@tcp(db.example.com:3306)/app', 'DB=jdbc:oracle:thin:app/m4de-Up9@db.example.com:1521/app'],
])('%s is withheld for its form', (line) => expect(isSecretVariable(...pairOf(line))).toBe(true));

test.each([
  ...['KEYBOARD=us', 'TOKENIZERS_PARALLELISM=false', 'MAX_TOKENS=100', 'SSH_AUTH_SOCK=/tmp/a', 'PWD=/a', 'OLDPWD=/a'],
  ...['GIT_CONFIG_KEY_0=core.editor', 'GIT_AUTHOR_NAME=Al', 'XAUTHORITY=/a', 'GIT_ASKPASS=/a', 'SKIP_AUTH=true'],
  'DATABASE_URL=postgres://app:made0up1pass2@localhost:5432/shop',
  'SENTRY_DSN=http://abc@127.0.0.1:9000/1',
  'REDIS_URL=redis://:pw@[::1]:6379',
  'API_URL=https://api.invalid/v1',
])('%s passes', (line) => expect(isSecretVariable(...pairOf(line))).toBe(false));
