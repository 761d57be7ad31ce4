"""A trailer as a captioned video for social media."""
