"""The methods that the scoreboard compares, and the models that only they use."""
