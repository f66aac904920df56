"""Fuzzing for time and memory: repeat a piece of input, and see whether the cost grows faster than the size."""

import argparse
import os
import random
import resource
import signal
import sys
import time

import django

# Large enough that caches no longer flatter the first run.
SIZE, GROWTH = 60_000, 4
MOST_TIME_RATIO = 2 * GROWTH
# Below this, a ratio is noise.
NOTICEABLE_SECONDS = 0.1
LONGEST_SECONDS = 60
MOST_MEGABYTES = 200
PIECES = [
    *"\n\n\n  \t*_~=`[]()<>!|\\&#-:\"'%aa词{},",
    *("\n\n", "- ", "> ", "1. ", "# ", "**", "==", "[[", "]]", "![", "](", "]: ", "```", "<!--", "-->", "%%", "&a;"),
    *("|-", "---\n", "## Facts\n", "## Timeline\n", "- id: a\n", "  statement: ", "- 2024 | ", "- [ ] ", "[!a]"),
]


class TooSlow(BaseException):
    """Not an `Exception`, which the code under test might catch."""


def shape_from(seeds, chance):
    """The input is `before + piece * n + after`. The piece is a slice of a seed, or a few characters of syntax."""
    seed = chance.choice(seeds)
    start = chance.randint(1, len(seed))
    if chance.random() < 0.3:
        piece = seed[start : start + chance.randint(1, 300)]
    else:
        piece = "".join(chance.choices(PIECES, k=chance.randint(1, 4))).encode()
    return seed[:start], piece or b"a", seed[start:]


def seconds_for(run, shape, size):
    before, piece, after = shape
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, LONGEST_SECONDS)
    try:
        run(before + piece * (size // len(piece)) + after)
    except TooSlow:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def fault_of(run, shape):
    memory = peak_megabytes()
    small = seconds_for(run, shape, SIZE)
    if (grown := peak_megabytes() - memory) > MOST_MEGABYTES:
        return f"{grown:.0f} MB"
    if small > NOTICEABLE_SECONDS and (large := seconds_for(run, shape, SIZE * GROWTH)) >= MOST_TIME_RATIO * small:
        return f"{small:.2f} s, then {large:.2f} s for {GROWTH} times the size"
    return None


def fuzz(name, target, *, seconds, chance):
    deadline, tried, faults = time.process_time() + seconds, 0, 0
    while time.process_time() < deadline:
        before, piece, _after = shape = shape_from(target.seeds, chance)
        tried += 1
        if fault := fault_of(target.run, shape):
            faults += 1
            sys.stdout.write(f"{name} FAILED: {piece[:80]!r} repeated after {before[-40:]!r}: {fault}\n")
    sys.stdout.write(f"{name:<18}{faults} of {tried:,} shapes grew faster than their size\n")
    sys.stdout.flush()
    return not faults


def give_up(*_signal):
    raise TooSlow


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TARGET")
    parser.add_argument("--seconds", type=int, default=20, help="for each target")
    arguments = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "oneself_site.settings"
    django.setup()
    from tests.fuzzing.targets import TARGETS

    signal.signal(signal.SIGPROF, give_up)
    names = arguments.names or TARGETS
    outcomes = [fuzz(name, TARGETS[name], seconds=arguments.seconds, chance=random.Random()) for name in names]
    sys.exit(not all(outcomes))
