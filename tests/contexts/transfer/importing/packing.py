"""Makes the ZIPs that the import tests read."""

import io
import zipfile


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
