"""The formats that we keep. No Django: the parsing process reads this too."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    label: str
    media_type: str
    # The first is the usual one.
    suffixes: tuple[str, ...]

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/")

    def safe_name(self, name: str) -> str:
        """The name with this format's suffix, so that a download never opens as a script or a web page."""
        return name if name.lower().endswith(self.suffixes) else name + self.suffixes[0]


JPEG = Format("JPEG", "image/jpeg", (".jpg", ".jpeg"))
PNG = Format("PNG", "image/png", (".png",))
WEBP = Format("WebP", "image/webp", (".webp",))
GIF = Format("GIF", "image/gif", (".gif",))
PDF = Format("PDF", "application/pdf", (".pdf",))
DOCX = Format("DOCX", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", (".docx",))
TEXT = Format("TXT", "text/plain", (".txt",))
MARKDOWN = Format("Markdown", "text/markdown", (".md", ".markdown"))

FORMATS = {each.media_type: each for each in (JPEG, PNG, WEBP, GIF, PDF, DOCX, TEXT, MARKDOWN)}
