"""File names as their owner saw them, whichever system made the ZIP or the folder."""

import os
import re
import struct
import unicodedata
import zlib
from zipfile import ZipInfo

from contexts.core.encoding import ZIP_NAME_ENCODINGS, NotText, detect_encoding

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def from_zip(infos: list[ZipInfo]) -> list[str]:
    """Names without the UTF-8 flag share one encoding. It is detected from all of them, as one name is too short."""
    unflagged = {info: info.filename.encode("cp437") for info in infos if not info.flag_bits & _UTF8_FLAG}
    encoding = _code_page(b"\n".join(raw for raw in unflagged.values() if not raw.isascii()))
    names = (
        _unicode_path(info, unflagged[info]) or unflagged[info].decode(encoding, "replace")
        if info in unflagged
        else info.filename
        for info in infos
    )
    # Only after decoding: the second byte of a GBK character can look like a backslash.
    return [readable(name.replace("\\", "/")) for name in names]


def from_disk(name: str) -> str:
    raw = os.fsencode(name)
    return readable(raw.decode(_code_page(raw), "replace"))


def readable(name: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", name))


def _code_page(names: bytes) -> str:
    try:
        return detect_encoding(names, among=ZIP_NAME_ENCODINGS)
    except NotText:
        return "cp437"  # The ZIP format's default.


def _unicode_path(info: ZipInfo, raw: bytes) -> str | None:
    """WinRAR and 7-Zip keep the true name in an extra field, with a checksum of the legacy one."""
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        body, extra = extra[4 : 4 + length], extra[4 + length :]
        if kind == _UNICODE_PATH_FIELD and body[1:5] == struct.pack("<L", zlib.crc32(raw)):
            return body[5:].decode("utf-8", "replace")
    return None
