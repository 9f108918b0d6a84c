site_name: Colinea
site_description: Multiple alignment of protein, DNA and RNA sequences
site_dir: build/site
exclude_docs: "*.py"
strict: true
validation:
  omitted_files: warn
  anchors: warn

theme:
  name: readthedocs

nav:
  - index.md
  - Tasks:
      - cookbook.md
      - coding.md
      - knowledge.md
      - shims.md
      - migrating.md
      - clusters.md
  - Reference:
      - commands.md
      - library.md
      - api.md
      - methods.md
      - formats.md
      - scoring.md
      - viewer.md
      - advisor.md
      - benchmarking.md
  - Measurements:
      - benchmarks.md
      - timings.md
  - The papers:
      - papers.md
      - studies.md
  - Development:
      - extending.md
      - training.md
      - architecture.md

markdown_extensions:
  - toc:
      permalink: true
      # As GitHub makes them, so that a link works in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            extensions: [docs/fence_examples.py]
            heading_level: 3
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
