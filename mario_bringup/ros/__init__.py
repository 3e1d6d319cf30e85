"""Nodes that serve any agent."""
