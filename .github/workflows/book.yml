# Tests every change, and publishes the default branch to GitHub Pages.
# Once, in the repository's settings, set the source of Pages to "GitHub Actions".
# GitHub stops a public repository's schedule after 60 days without activity. A fork's starts off.
name: book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 1 * *" # monthly, to notice when something that we depend on has changed
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04 # it has make, npm and a Chromium
    timeout-minutes: 45
    env:
      BOOK_REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
      BOOK_URL: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}
      BOOK_BRANCH: main
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make test pdf
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
