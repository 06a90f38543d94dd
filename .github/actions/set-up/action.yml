name: Set up
description: Python, Node and the build's cache.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - uses: actions/setup-node@v5
      with:
        node-version: "22"
    - uses: actions/cache@v4
      with:
        path: .cache
        key: build-${{ hashFiles('package-lock.json', 'py/sitebuild/**') }}
