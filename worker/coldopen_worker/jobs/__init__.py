"""The processes that take jobs from the queue and run the pipeline."""
