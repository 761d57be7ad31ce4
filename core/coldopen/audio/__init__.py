"""Reading episodes and rendering trailers."""
