"""The pipeline, and the processes that run it."""
