"""Words and languages: what can be told without a sentence scorer."""
