from collections.abc import Mapping

from contexts import grammar
from contexts.core.access import Access
from contexts.kinds.pages.services.facts import remember
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read
from oneself_site.onboarding.answers import PAGES, STATEMENTS


def save_answers(access: Access, answers: Mapping[str, str], *, earlier: Mapping[str, str]) -> None:
    """Save the answers that changed. `earlier` holds the text of each page as the form showed it."""
    for key, statement in STATEMENTS.items():
        if answer := answers.get(key):
            remember(access, statement=statement % {"answer": answer}, key=key)
    for name, (item, title) in PAGES.items():
        if name not in answers:
            continue
        draft = Draft.open(access, item)
        if draft.page:
            draft.save(_corrected(draft.text, earlier[name], answers[name]), action="put_page")
        elif answers[name]:
            text = grammar.new_page(type=name, title=str(title), pinned=True, body=f"{answers[name]}\n")
            draft.save(text, action="put_page")


def _corrected(text: str, earlier: str, answer: str) -> str:
    """Replace only the earlier answer, so that what others wrote since stays. If it is gone, put the new one first."""
    body = read(text).body
    head = text.removesuffix(body)
    if earlier and earlier in body:
        return head + body.replace(earlier, answer, 1)
    return text if answer in body else f"{head}{answer}\n\n{body}"
