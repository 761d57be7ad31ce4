"""A reader for each transcript format, and the steps from its cues to words."""
