from contexts.grammar.dates import read_date
from contexts.kinds.pages.display import rough_date


def readable_date(text: str) -> str:
    """A date as the reader's language writes it. One with a time of day stays as it was written."""
    date = read_date(text)
    return rough_date(date) if date else text
