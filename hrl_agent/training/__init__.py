"""Training, the only part of these agents that steps the engine."""
