"""The judge is asked whether the event caused the outcome."""

from eci_assets.baselines.prompting import prompted

METHOD = prompted('Is the event "{cause}" a cause of the event "{outcome}"?', yes_means_cause=True)
