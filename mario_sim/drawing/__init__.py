"""Pictures. All the art is drawn here, by our own code."""
