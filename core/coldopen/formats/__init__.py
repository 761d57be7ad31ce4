"""Reading and writing files: transcripts, feeds and charts."""
