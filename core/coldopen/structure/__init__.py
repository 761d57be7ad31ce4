"""The parts of an episode: stories, ads, chapters, scenes and the narrative arc."""
