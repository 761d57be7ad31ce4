"""Where a talk changes its subject, and what each part is about."""
