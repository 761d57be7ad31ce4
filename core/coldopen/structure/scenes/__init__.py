"""SceneML: the scenes of a narrative, what lies between them, and how they relate."""
