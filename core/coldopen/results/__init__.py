"""Results as the JSON that the command line prints and the API answers."""
