"""The judge is asked whether the outcome would have happened without the event."""

from eci_assets.baselines.prompting import prompted

METHOD = prompted('Suppose that "{cause}" had not happened. Would "{outcome}" still happen?', yes_means_cause=False)
