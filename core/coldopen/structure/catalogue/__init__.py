"""Narrativity across many episodes."""
