"""The default verdict: a trained reader, the twins' effect and position, calibrated."""
