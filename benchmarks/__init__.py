"""Speed, through the interfaces that users call. `python -m benchmarks [NAME...]` runs them on an idle machine."""
