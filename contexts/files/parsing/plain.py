from contexts.decoding import decode_text
from contexts.files.parsing import Outcome, Parsed


def parse(data: bytes, most: int) -> Parsed:
    return Outcome.READ, decode_text(data).replace("\r\n", "\n").replace("\r", "\n")
