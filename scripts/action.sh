#!/usr/bin/env bash
# The work of action.yml. Sightline never fetches, and a checkout in CI has one commit, so this gets the history first.
set -euo pipefail

if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" "+refs/heads/*:refs/remotes/origin/*"
fi

since=${SINCE:-${BASE_BRANCH:+origin/$BASE_BRANCH}}
# A new branch has no commit before its push, and a forced push may have dropped it.
if [ -z "$since" ] && git cat-file -e "${BEFORE_PUSH:-none}^{commit}" 2>/dev/null; then since=$BEFORE_PUSH; fi
since=${since:-origin/$DEFAULT_BRANCH}

check() { node "$GITHUB_ACTION_PATH/dist/bundle/sightline.cjs" check --root . --no-daemon "--since=$since" "$@"; }
if [ -n "${SARIF_FILE:-}" ]; then check --format sarif > "$SARIF_FILE" || true; fi
check
