"""Making sense of the competition's observation."""
