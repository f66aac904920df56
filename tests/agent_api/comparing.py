"""Answers from two accounts, made comparable."""

import json
import re

_RANDOM_ID = re.compile(r"\b(fact|frag|choice|file|sug|grant|site|rel|release)_[0-9a-f]{10,}")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d:\d\d)?")
_SIGNED_URL = re.compile(r'("(?:upload_url|download_url|url)": "[^"]*?/(?:upload|preview|sites?)/)[^"]*')


class Neutral:
    """Takes the handle and times out of one account's answers, and numbers random ids as they first appear."""

    def __init__(self, owner, *, hashes=False):
        self.handle, self.ids = owner.handle, {}
        self.random = re.compile(rf"{_RANDOM_ID.pattern}|\b[0-9a-f]{{64}}") if hashes else _RANDOM_ID

    def __call__(self, answer):
        text = json.dumps(answer, ensure_ascii=False).replace(self.handle, "HANDLE")
        text = _SIGNED_URL.sub(r"\1TOKEN", _MOMENT.sub("MOMENT", text))
        return json.loads(self.random.sub(lambda found: self.ids.setdefault(found[0], f"ID{len(self.ids)}"), text))
