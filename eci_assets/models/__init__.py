"""Local and hosted models behind small protocols."""
