"""Searches on the exact engine."""
