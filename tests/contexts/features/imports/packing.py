"""The fixtures of each format, and the ZIPs that the import tests make of them."""

import io
import tracemalloc
import zipfile
from contextlib import contextmanager
from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
FORMATS = sorted(folder.name for folder in FIXTURES.iterdir() if folder.is_dir())


class LegacyName(zipfile.ZipInfo):
    """An entry named as Chinese Windows does it: in GBK, without the UTF-8 flag."""

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode("gbk"), self.flag_bits


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def fixture(name):
    paths = sorted(path for path in (FIXTURES / name).rglob("*") if path.is_file())
    return {path.relative_to(FIXTURES / name).as_posix(): path.read_bytes() for path in paths}


@contextmanager
def memory_under(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()
