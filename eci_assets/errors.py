"""The two kinds of failure that users see. Each message names the cause and the fix."""


class EciError(Exception):
    """Stops the run, and is shown without a traceback."""


class StoryError(Exception):
    """Fails one story, which becomes a row of `failures`. The others finish."""
