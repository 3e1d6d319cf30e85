"""Training, the only part of SVP that imports torch or steps the engine."""
