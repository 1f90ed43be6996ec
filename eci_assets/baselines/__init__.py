"""The methods that the scoreboard compares, one file each."""
