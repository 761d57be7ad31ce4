"""The narrative arc: three word rates over the five parts of a text."""
