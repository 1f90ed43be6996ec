"""Users' text, made safe to print."""


def one_line(text: str) -> str:
    """A document's control characters must not reach the terminal."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
