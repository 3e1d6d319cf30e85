"""The `mario` command: evaluation, training, reports and viewers."""
