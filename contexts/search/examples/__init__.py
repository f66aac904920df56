"""The labelled examples from which the probes are fitted. A model wrote and labelled them.

Each file is a topic, and each of its tables a theme: a narrower subject, such as `address` within `home`.
A table's keys label its examples, which stand one to a line:

- `essential`: every agent needs it, whatever the task. Under the topic `health`, it also keeps the person safe.
- `health`, `money`: it is about the person's own health or money, and is private.
- `ordinary`: any other fact.
- `requests`: questions and tasks that need facts of this theme.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from contexts.search.topics import Topic


class Example(NamedTuple):
    text: str
    topic: Topic
    # With its topic, as in `home.address`.
    theme: str
    label: str


@cache
def examples() -> list[Example]:
    return [
        Example(text, topic, f"{topic}.{theme}", label)
        for topic in Topic
        for theme, table in tomllib.loads(files(__name__).joinpath(f"{topic}.toml").read_text("utf-8")).items()
        for label, lines in table.items()
        for text in lines.splitlines()
    ]


@cache
def themes() -> list[str]:
    return list(dict.fromkeys(example.theme for example in examples()))
