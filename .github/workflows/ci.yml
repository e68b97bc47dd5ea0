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
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish
      - run: deno task verify
      - run: deno task test

  package:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { platform: linux-x64, with: deno, os: ubuntu-24.04 }
          - { platform: linux-arm64, with: deno, os: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, with: bun, os: ubuntu-24.04 }
          - { platform: linux-arm64-musl, with: bun, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, with: deno, os: macos-15-intel }
          - { platform: darwin-arm64, with: deno, os: macos-15 }
          - { platform: windows-x64, with: deno, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task package --with ${{ matrix.with }} --platform ${{ matrix.platform }}
      - run: deno task prove ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/release/skillroot-*

  release:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          path: dist/release
          merge-multiple: true
      - run: deno task checksums
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
