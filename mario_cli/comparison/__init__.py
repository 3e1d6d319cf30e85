"""Results files side by side: their figures, paired tests against the first, tables, CSV and a plot."""
