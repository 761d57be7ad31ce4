"""The loaders and data that training and evaluation share."""
