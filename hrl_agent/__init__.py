"""Object-oriented hierarchical SARSA (Joshi, Khobragade, Sarda, Deshpande and Mohan, 2012), and its baselines."""
