"""What a cause says once its dates, people, makes and measures are gone, which would otherwise decide its group."""

import re

from eci_assets.synthetic_control.words import words

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_ABOUT = r"(?:(?:at|on|by|or|about|around|approximately|approx\.?|roughly|between|sometime) ){0,4}"
_CLOCK = r"(?:\d{1,2}(?:[:.]\d\d){0,2} ?[ap]\.? ?m\b\.?|\d{1,2}(?::\d\d){1,2}(?: ?(?:utc|gmt|[ecmp][sd]?t)\b)?)"
_DATE = (
    rf"(?:{_MONTH} {_DAY}\b(?: ?,? ?\d{{4}})?|{_DAY} {_MONTH},? \d{{4}}|\d{{1,4}}[/-]\d{{1,2}}[/-]\d{{2,4}}"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day\b)"
)
_UNIT = r"(?:feet|foot|ft|inch(?:es)?|in\.|pounds?|lbs?|tons?|gallons?|volts?|kv|degrees?|met(?:er|re)s?|mph|knots?)"
_ROLE = r"(?:employee|co-?worker|worker|victim|decedent)s?"
_PERSON = rf"(?:(?:an?|the|his|her|another|two|three) )?{_ROLE}(?: ?(?:#|no\.|number) ?\d+| \d\b)?"
_MEASURE = re.compile(rf"\b{_ABOUT}\d[\d,./]{{0,12}}[ -]?{_UNIT}(?!\w)|#\d+", re.IGNORECASE)
_OWNER = re.compile(
    rf"\b(?:{_PERSON}['’]s?|her(?= \w))(?!\w)(?: (?:left|right)\b)?|\bhis (?:left|right)\b", re.IGNORECASE
)
_ANYONE = re.compile(rf"\b(?:{_PERSON}|he|she|him)\b", re.IGNORECASE)

_NOISE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\([^()]{0,120}\)|https?://\S+",
        rf"\b{_ABOUT}(?:{_CLOCK}|{_DATE}),?",
        r"(?:, )?\b(?:(?:who (?:was|were) )?employed (?:by|with|at|as)|working for) [^,]{1,80}?(?:,|(?= w(?:as|ere) ))",
        r"(?:, )?\b(?:model|serial)(?: (?:number|no\.?))? ?[#:]? ?\S{0,20}\d\S*",
        r"\b\d{1,3}[ -]years?[ -]old\b(?: (?:fe)?male\b)?",
    )
]
# "Employee #1, a roofer, and a coworker were ...": the act is what counts, not who did it.
_SUBJECT = re.compile(
    rf"^(?:{_PERSON}|he|she|they|i|we)(?:, an? [^,]{{1,80}},)?(?:,? and (?:{_PERSON}|#\d+))?,? "
    r"(?!and |who |of |on |from )"
    r"(?:(?:was|were)(?: (?:engaged|in the process) (?:in|of))? (?=\w+ing\b))?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"\b(?:the )?({_ROLE}) ?# ?\d+", re.IGNORECASE)

# A cause made of these alone ("his injuries", "working at a site", "an ambulance was called") names no fault.
_EMPTY = frozenset(
    words(
        "a an the this that these those it its he she they his her their him them i we my our s which who what some "
        "and or but of in on at to for from by with as is was were be been being had has have did do doing there "
        "employee employees worker workers coworker coworkers employer victim company firm contractor crew "
        "work works worked working job jobsite worksite site facility task tasks duties performing regular normal "
        "incident accident event injury injuries injured sustained suffered received serious severe multiple fatal "
        "emergency services medical personnel paramedics ambulance called contacted notified arrived responded then "
        "transported taken hospital admitted treated treatment where pronounced dead scene found occurred following "
        "result cause causes reason reasons unknown unspecified time day later died killed death hospitalized"
    )
)


def label(quote: str) -> str:
    """The quote without its when and who, still fit to read."""
    text = " ".join(quote.split())
    for noise in _NOISE:
        text = " ".join(noise.sub(" ", text).split())
    text = re.sub(r" (?=[,.;](?!\w))", "", text).strip(" ,.;:-–—*")
    text = _NUMBERED.sub(lambda found: f"the {found[1].lower()}", _SUBJECT.sub("", text))
    return text.capitalize() if text.isupper() else text[:1].upper() + text[1:]


def gist(quote: str) -> str:
    """What is embedded. It is empty if nothing particular is left."""
    text = _MEASURE.sub("", _ANYONE.sub("", _OWNER.sub("his", label(quote))))
    if all(word in _EMPTY or word.isdigit() for word in words(text)):
        return ""
    return " ".join(text.lower().split())
