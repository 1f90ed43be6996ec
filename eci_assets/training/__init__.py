"""What every trained part shares: adapters and the training loop."""
