"""A language model as the editor, through any OpenAI-compatible chat API."""
