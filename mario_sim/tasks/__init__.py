"""A task owns the rules of an episode: how an action becomes frames, what is in view, rewards and endings."""
