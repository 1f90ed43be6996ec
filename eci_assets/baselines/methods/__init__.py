"""One file a baseline, named as in `--methods`. Each defines `METHOD`."""
