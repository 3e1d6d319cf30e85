"""The experiments behind the tables in docs/. Each is `python -m benchmarks.studies.NAME`, and prints Markdown."""
