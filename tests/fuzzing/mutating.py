"""Changes one value of a JSON file, since most changes to its bytes would get no further than the parser."""

import json
import random

import atheris

ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, [], {}, [None], [[]], [{}], {"": None}, ["a", 1]),
    *("", " ", "\0", "\ud800", "a\nb", "a\u2028b", "a | b", "<!--", "```", "---\n", "## Facts", "../a", "é" * 300),
    *("0000-00-00", "2023-02-29", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00"),
]


def mutate(data, max_size, seed):
    """The first byte is kept, since it says which file the rest stands for."""
    chance = random.Random(seed)
    documents = _documents(data[1:]) if chance.random() < 0.7 else []
    if not documents:
        return atheris.Mutate(data, max_size)
    places = list(_places(documents))
    (holder, key), (other_holder, other_key) = chance.choice(places), chance.choice(places)
    way = chance.randrange(4)
    if way == 0:
        del holder[key]
    elif way == 1:
        holder[key] = json.loads(json.dumps(other_holder[other_key]))
    elif way == 2:
        holder[key] = atheris.Mutate(str(holder[key]).encode(errors="replace")[:200], 300).decode(errors="replace")
    else:
        holder[key] = chance.choice(ODD_VALUES)
    return (data[:1] + "\n".join(map(json.dumps, documents)).encode())[:max_size]


def _documents(data):
    """One for a JSON file, several for JSON Lines, and none for anything else."""
    for parts in ([data], data.splitlines()):
        try:
            return [json.loads(part) for part in parts]
        except (ValueError, RecursionError):
            continue
    return []


def _places(holder):
    waiting = [holder]
    while waiting:
        holder = waiting.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], (dict, list)):
                waiting.append(holder[key])
