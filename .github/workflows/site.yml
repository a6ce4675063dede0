# Publishes the plain course, with every solution, on GitHub Pages. It can't see a class, which git
# ignores, so it does nothing until you ask for it. docs/site.md has the steps.
name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    if: vars.PUBLISH_SOLUTIONS == 'yes'
    permissions:
      contents: read
      pages: read
    runs-on: ubuntu-latest # it has npm
    timeout-minutes: 20
    steps:
      - id: pages
        uses: actions/configure-pages@v5
      - name: Never replace a class's site
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: |
          status=$(curl --silent --location --output /dev/null --write-out '%{http_code}' "$SITE/run/files/class/class.toml" || true)
          if [ "$status" != 404 ]; then
            echo "::error::$SITE may be a class's site (HTTP $status), so it was left as it is."
            exit 1
          fi
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: python start.py site "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - id: published
        uses: actions/deploy-pages@v4
