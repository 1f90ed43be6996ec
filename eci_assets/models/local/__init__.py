"""Open models that run on this machine."""
