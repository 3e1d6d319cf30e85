"""The wire format, the base of all our nodes, and the simulator node."""
