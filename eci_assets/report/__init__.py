"""What analysts read: the recurring causes, the offline page and the exports."""
