"""Coverage-guided fuzzing with atheris. `scripts/fuzz --help` says how to run it."""

import argparse
import io
import os
import re
import sys
import tempfile
from contextlib import redirect_stderr
from pathlib import Path

import atheris
import django

from tests.fuzzing.mutating import mutate

SLOW_SECONDS = 20
# Words that random bytes would take long to find.
WORDS = [
    *("---\n", "## Facts\n", "## Timeline\n", "## 事实\n", "- id: a\n", "  statement: ", "  valid_until: ", "2024-06"),
    *("  confidence: ", "tags: ", "files: ", "tier: ", "<!--", "-->", "%%", "```", "[[", "]]", " | ", "\r\n", "\u2028"),
    *(
        "null",
        "true",
        "[]",
        "{}",
        '""',
        "1e999",
        "9999-12-31",
        "\\u0000",
        "\\ud800",
        "\\n",
        "!!",
        "&a ",
        "? ",
        "\ufeff",
    ),
]


def load_targets():
    os.environ["DJANGO_SETTINGS_MODULE"] = "oneself_site.settings"
    # Atheris names each module that it instruments.
    with redirect_stderr(io.StringIO()), atheris.instrument_imports(["contexts"], enable_loader_override=False):
        django.setup()
        from tests.fuzzing import targets
    return targets


def fuzz(name, target, *, seconds, findings):
    """Runs in a forked process, because libFuzzer can be started only once in each and ends it."""
    findings.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+", errors="replace") as log:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(target.seeds):
            (corpus / str(number)).write_bytes(seed)
        words.write_text("".join('"{}"\n'.format("".join(f"\\x{byte:02x}" for byte in w.encode())) for w in WORDS))
        options = [f"-max_total_time={seconds}", f"-timeout={SLOW_SECONDS}", f"-artifact_prefix={findings}/{name}."]
        if not (child := os.fork()):
            os.dup2(log.fileno(), sys.stdout.fileno())
            os.dup2(log.fileno(), sys.stderr.fileno())
            arguments = ["fuzz", f"-dict={words}", "-max_len=8192", *options, str(corpus)]
            atheris.Setup(arguments, target.run, custom_mutator=mutate)
            atheris.Fuzz()
        is_clean = os.waitpid(child, 0)[1] == 0
        log.seek(0)
        lines = log.readlines()
    if is_clean:
        runs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", "".join(lines))[-1]
        sys.stdout.write(f"{name:<18}clean after {int(runs):,} inputs, which reached {int(edges):,} edges\n")
    else:
        sys.stdout.write(f"{name} FAILED\n{''.join(lines[-40:])}\n")
    sys.stdout.flush()
    return is_clean


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description="Fuzzes the grammar, renderer and importers.")
    parser.add_argument("names", nargs="*", metavar="TARGET", help="page, rendering, zip, export or a format")
    parser.add_argument("--seconds", type=int, default=20, help="for each target")
    arguments = parser.parse_args()
    targets = load_targets()
    if unknown := set(arguments.names) - targets.TARGETS.keys():
        parser.error(f"no target {unknown.pop()}; choose from {', '.join(targets.TARGETS)}")
    outcomes = [
        fuzz(name, targets.TARGETS[name], seconds=arguments.seconds, findings=targets.FINDINGS)
        for name in arguments.names or targets.TARGETS
    ]
    sys.exit(not all(outcomes))
