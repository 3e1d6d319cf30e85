"""Object-oriented hierarchical SARSA (Joshi and others, 2012), and its baselines."""
