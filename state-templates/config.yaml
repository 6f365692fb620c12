# yaml-language-server: $schema=schemas/config.json
# This project's settings. They win, key by key, over your own in ~/.config/pitwall/config.yaml.
version: 1

# Prepares a lane, which is like a fresh clone. Runs anew before the gates that let a step land.
# setup: npm ci

# Folders that may stay between those gates. Name only what its tool keeps up to date by itself.
# caches: [target]

# Pitwall runs these itself on every change, and lands nothing unless each exits 0.
# gates: [npm test]

# Slow suites, run once on the change that is about to land.
# landGates: [npm run e2e]

# What no worker may change.
# protected: ["migrations/**"]

# Rules that every worker is told. Pitwall checks the commands and files that you name.
# conventions:
#   - { rule: Use uv for packages., neverRun: [pip], neverAdd: ["**/requirements*.txt"] }

# Started around the gates and the Tester, on a free port.
# services:
#   web: { command: "npm run dev -- --port $PORT", env: { BASE_URL: "http://localhost:$PORT" } }

# A role without a slot of its own uses main's. A backup starts only once you have said yes.
# models:
#   main:
#     primary: { harness: claude, model: opus, effort: high }
#     backup: { harness: codex }

# limits: { attempts: 6, sameFailure: 3, worker: 4h, idle: 20m, gate: 30m }
