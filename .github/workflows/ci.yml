name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y jq zsh fish libarchive-tools
      - run: deno task verify
      - run: deno task test

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: deno task npm
      - run: deno task prove-npm
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: dist/skillroot-*.tgz

  python:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: pip install ruff==0.16.9 mypy==2.3.0
      - run: |
          ruff format --config python/ruff.toml --check
          ruff check --config python/ruff.toml
          mypy --config-file python/mypy.ini
      - run: deno task wheel
      - run: deno task prove-wheel

  package:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        # Bun compiles ahead of time only for the machine that it runs on. Deno has no musl runtime.
        include:
          - { platform: linux-x64, os: ubuntu-24.04 }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, os: ubuntu-24.04 }
          - { platform: linux-arm64-musl, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, os: macos-15-intel }
          - { platform: darwin-arm64, os: macos-15 }
          - { platform: windows-x64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: |
          deno task package --platform ${{ matrix.platform }}
          deno task prove ${{ matrix.platform }}
      - if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: |
          deno task prove-wheel dist/release/*.whl
          deno task package --with deno --platform ${{ matrix.platform }}
          deno task prove --with deno ${{ matrix.platform }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist/release/skillroot-*

  release:
    needs: [npm, python, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v8
        with:
          path: dist/release
          merge-multiple: true
      - run: deno task checksums
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
