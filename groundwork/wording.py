"""English grammar for messages that include a name."""

import re

_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|uti|eu|one\b)[aeiou]|[fhlmnrsx][b-df-hj-np-tv-xz]*(?![a-z])", re.IGNORECASE)
"""A spoken vowel, or an abbreviation such as MCV whose first letter is said with one."""


def with_article(name: str) -> str:
    """Put "a" or "an" before a name, as in "an advanced aircraft", "an MCV" or "a unit"."""
    return f"{'an' if _VOWEL_SOUND.match(name) else 'a'} {name}"
