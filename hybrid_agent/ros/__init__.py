"""The nodes of `hybrid`. The other agents are one object each, which the general agent node runs."""
