"""What the API and the workers share: the database, the queue, feeds and webhooks."""
