"""Every table's one declaration, by subject."""
