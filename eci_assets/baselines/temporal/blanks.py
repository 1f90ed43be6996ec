"""Finds the words of an event to alter: its verb and the words that end its two arguments. There is no parser."""

import re

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_VERB = re.compile(
    r"\w{2,}ed|(?:is|are|was|were|has|have|had|does|did|could|would)(?:n['’]t)?|ate|became|began|bit|blew|bought"
    r"|broke|brought|built|came|caught|chose|cut|drank|drew|drove|fed|fell|felt|flew|forgot|found|gave|got|grew|heard"
    r"|held|hid|hit|hung|hurt|kept|knew|lay|led|left|let|lit|lost|made|met|paid|put|ran|rang|read|rode|rose|said|sang"
    r"|sat|saw|sent|set|shook|shot|shut|slept|slid|sold|spent|spoke|stole|stood|struck|swam|taught|thought|threw|told"
    r"|took|went|woke|won|wore|wrote"
)


def blanks(event: str) -> list[tuple[int, int]]:
    """The spans of the verb, the last word and the word before the verb. With no known verb, it is the second word."""
    words = list(_WORD.finditer(event))
    verb = next((place for place, word in enumerate(words) if _VERB.fullmatch(word[0])), 1)
    return [words[place].span() for place in dict.fromkeys((verb, len(words) - 1, verb - 1)) if 0 <= place < len(words)]
