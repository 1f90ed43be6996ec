"""What the local T5 is asked. This file's hash is part of the model's identity, so an edit outdates its rows."""

from collections.abc import Sequence


def occurrence_wordings(passage: str, event: str) -> tuple[str, str]:
    return (
        f'{passage}\nCan we infer that "{event}"? Yes or no?',
        f'Are these events similar? "{passage}" "{event}" Yes or no?',
    )


def question_about(events: Sequence[str], question: str) -> str:
    return f"{' '.join(events)}\n\n{question} Yes or no?"


def preface(event: str) -> str:
    return f"Write a sentence about what happened before this: {event}"
