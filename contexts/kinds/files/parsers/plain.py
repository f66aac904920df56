from contexts.core.encoding import decode_text
from contexts.kinds.files.parsers import Outcome, Parsed
from contexts.kinds.files.parsers.child import run


def parse(data: bytes, most: int) -> Parsed:
    return Outcome.READ, decode_text(data).replace("\r\n", "\n").replace("\r", "\n")


if __name__ == "__main__":
    run(parse)
