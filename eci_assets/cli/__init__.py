"""The `eci` command."""
