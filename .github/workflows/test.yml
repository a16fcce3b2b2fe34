name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # On Windows these are .cmd shims, which the tests then start.
      - run: npm install --global pyright yaml-language-server intelephense
      - run: npm run check
      - run: node dist/bundle/sightline.cjs doctor --root fixtures/stale-callback
      # Without CI set, a test whose server is not installed is skipped. `.ci/run` installs them all, on Debian.
      - run: env -u CI npm test
