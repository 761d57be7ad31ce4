"""Following a show's feed, and writing its preview feed."""
