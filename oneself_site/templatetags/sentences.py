from django import template

from contexts.changes.display import ShownEdit
from oneself_site.inbox.sentences import Sentence, sentence_of, sentences_of

register = template.Library()

MOST_SENTENCES = 8


@register.filter
def as_sentences(shown: ShownEdit) -> list[Sentence]:
    """Empty if a few sentences cannot say all that the edit did."""
    if sentence := sentence_of(shown.edit):
        return [sentence]
    summary = shown.edit.kind.summarize(shown.edit)
    sentences = list(sentences_of(summary)) if summary and not summary["other"] else []
    return sentences if len(sentences) <= MOST_SENTENCES else []
