# A tag such as v0.1.0 makes a release with a tarball and an image for each architecture.
name: Release

on:
  push:
    tags: ["v*"]

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version, and its promises are recorded
        run: |
          source scripts/lib/layout.sh
          test "$GITHUB_REF_NAME" = "v$(version)"
          test -d "tests/releases/$(version)"
      - uses: EmbarkStudios/cargo-deny-action@v2

  build:
    needs: check
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Build on Debian 12, so that the binary runs there
        run: |
          docker build --target tarball --output dist .
          docker build --tag "sidelong:${GITHUB_REF_NAME#v}" .
          docker save "sidelong:${GITHUB_REF_NAME#v}" | gzip >"dist/image-${GITHUB_REF_NAME#v}-$(uname -m).tar.gz"
      - name: The image starts
        run: |
          docker run --detach --publish 127.0.0.1:3000:3000 "sidelong:${GITHUB_REF_NAME#v}"
          curl --fail --retry 30 --retry-all-errors --retry-delay 2 http://127.0.0.1:3000/healthz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *.tar.gz SHA256SUMS
