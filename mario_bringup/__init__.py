"""The `mario` command, graphs of nodes, bags, evaluation and reports."""
