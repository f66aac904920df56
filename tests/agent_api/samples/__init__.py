"""What the tests that are driven by the table need from each subject. Every module here is found by itself.

A module may define:

- `@sample` functions, each named after an operation. It takes a `Stage`, stores what the call needs through
  `stage.me` (the owner), and returns arguments with which the call succeeds. All that it stores or names is
  private, in the source `SOURCE`, and any text of it holds `SECRET`. A test fails for an operation with no sample.
- `plant(me, source, tier, text)`, which stores one item of its kind, for the test of hidden content.
  Set `ALWAYS_PRIVATE = True` if the kind has no other tier.
- `probes(source, slug, text)`, which lists calls `(operation, arguments)` whose answers must not depend on
  hidden content. They may write.
"""

import importlib
import itertools
import pkgutil
from dataclasses import dataclass, field

from tests.agents import Agent

SOURCE = "career"
SECRET = "zanzibar"

SAMPLES = {}


@dataclass
class Stage:
    me: Agent
    # The agent that will make the call, for a sample that needs an earlier call by the same grant.
    agent: Agent
    numbers: itertools.count = field(default_factory=itertools.count)

    def name(self):
        return f"item-{next(self.numbers)}"

    def page(self, markdown=None):
        """A new page, as `source` and `slug`."""
        page = {"source": SOURCE, "slug": self.name()}
        markdown = markdown or (
            f"---\ntitle: {SECRET}\ntags: [{SECRET}]\n---\nOff to {SECRET}.\n\n"
            f"## Facts\n- id: trip\n  statement: Went to {SECRET} for {page['slug']}\n\n"
            f"## Timeline\n- 2024 | {SECRET}\n"
        )
        assert self.me.put_page(**page, markdown=markdown)["status"] == "saved"
        return page


def sample(function):
    SAMPLES[function.__name__] = function
    return function


MODULES = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
