# This project's settings. They win, key by key, over your own in ~/.config/pitwall/config.yaml.
version: 1

# Prepares a lane, which is a fresh git worktree. Runs again when a manifest or lockfile changes.
# setup: npm ci

# Pitwall runs these itself on every change, and lands nothing unless each exits 0.
# gates: [npm test]

# Slow suites, run once on the change that is about to land.
# landGates: [npm run e2e]

# What no worker may change.
# protected: ["migrations/**"]

# A role without a slot of its own uses main's. A backup starts only once you have said yes.
# models:
#   main:
#     primary: { harness: claude, model: opus, effort: high }
#     backup: { harness: codex }

# limits: { attempts: 6, sameFailure: 3, worker: 4h, idle: 20m, gate: 30m }
