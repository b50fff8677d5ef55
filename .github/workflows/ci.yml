name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.10", env: py310-np126 }
          - { python: "3.10", env: py310-np20 }
          - { python: "3.11", env: py311-np21 }
          - { python: "3.13", env: py313-np22 }
          - { python: "3.11", env: py311-np23 }
          - { python: "3.13", env: py313-np24 }
          - { python: "3.12", env: py312-np25 }
          - { python: "3.13", env: py313-np26 }
          - { python: "3.10", env: lowest }
          - { python: "3.14", env: py314 }
          - { python: "3.12", env: lint }
          - { python: "3.12", env: types }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install tox tox-uv
      - run: tox run -e ${{ matrix.env }}

  all-tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends octave r-base-core
      - run: python3 run.py test
      - run: python3 run.py test -m slow
      - run: python3 run.py test -m long

  other-systems:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, macos-14]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python run.py grade examples/right.py
      - run: python run.py test tests/engine/test_platforms.py -m "slow or not slow"

  mkl:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
      - run: python -m pip install tox tox-uv
      - run: tox run -e mkl

  libraries:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends r-base-core
      - run: python -m pip install tox tox-uv
      - run: tox run -e libraries
