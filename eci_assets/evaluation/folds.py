"""Splits stories for cross-validation."""

from collections.abc import Sequence

from eci_assets.digest import digest
from eci_assets.story import Story
from eci_assets.synthetic_control.words import words


def wording(story: Story) -> str:
    """The same for stories that differ only in casing and punctuation."""
    return digest(words(" ".join(story.events)))


def story_folds(stories: Sequence[Story], folds: int = 5) -> list[int]:
    """Each story's fold. Duplicates share one, and the order of the rows makes no difference."""
    wordings = [wording(story) for story in stories]
    fold_of = {text: place % folds for place, text in enumerate(sorted(set(wordings)))}
    return [fold_of[text] for text in wordings]
