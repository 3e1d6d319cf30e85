"""Training, the only part of `hybrid` that steps the engine."""
