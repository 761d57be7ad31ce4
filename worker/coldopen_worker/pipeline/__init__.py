"""From an episode to its trailer."""
