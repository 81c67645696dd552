"""English grammar for messages that include a name or a count."""

import re

_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|uti|eu|one\b)[aeiou]|[fhlmnrsx][b-df-hj-np-tv-xz]*(?![a-z])", re.IGNORECASE)
"""A spoken vowel, or an abbreviation such as MCV whose first letter is said with one."""


def with_article(name: str) -> str:
    """Put "a" or "an" before a name, as in "an advanced aircraft", "an MCV" or "a unit"."""
    return f"{'an' if _VOWEL_SOUND.match(name) else 'a'} {name}"


def with_count(count: int, plural: str) -> str:
    """Put a count before a regular plural, which becomes singular for one, as in "3 matches" or "1 match"."""
    return f"{count} {re.sub(r'(?<=[cs]h)es$|s$', '', plural) if count == 1 else plural}"
