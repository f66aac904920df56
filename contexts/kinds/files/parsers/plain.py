from contexts.core.encoding import decode_text
from contexts.kinds.files.parsers import Outcome, Parsed


def parse(data: bytes, most: int) -> Parsed:
    return Outcome.READ, decode_text(data).replace("\r\n", "\n").replace("\r", "\n")
