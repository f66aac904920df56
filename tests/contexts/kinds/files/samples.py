"""Files of each format, made on the spot."""

import base64
import io
import zipfile
import zlib

import docx
from PIL import ExifTags, Image, PngImagePlugin

PLACE = "Rua Secreta 12"

_FONTS = (
    b"/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> "
    b"/F2 << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< "
    b"/Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /DW 1000 "
    b"/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >> >>"
)
SCAN = b"q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def drawn(*lines):
    """A page's drawing instructions, from `(x, y, text)` in the order of drawing."""
    return b"\n".join(
        b"BT /F1 11 Tf %d %d Td <%s> Tj ET" % (x, y, text.encode().hex().encode())
        if text.isascii()
        else b"BT /F2 11 Tf %d %d Td <%s> Tj ET" % (x, y, text.encode("utf-16-be").hex().encode())
        for x, y, text in lines
    )


def pdf_of(*pages, trailer=b"", packed=False):
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages))]
    for page in pages:
        box = b"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]"
        objects.append(b"<< %s /Resources << %s >> /Contents %d 0 R >>" % (box, _FONTS, len(objects) + 2))
        coding = b"/Filter /FlateDecode" if packed else b""
        objects.append(b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(page), coding, page))
    body, offsets = b"%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(b"%010d 00000 n \n" % at for at in offsets))
    return b"%s%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n" % (
        body,
        table,
        size,
        trailer,
        len(body),
    )


def pdf(*lines):
    return pdf_of(drawn(*((72, 720 - 14 * number, line) for number, line in enumerate(lines))))


def resume():
    return pdf("Ada Lovelace", "Experience", "Compiler engineer at Example Ltd since 2021", "Education: mathematics")


def encrypted_pdf():
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<01> <01>]"
    return pdf_of(drawn((72, 720, "secret")), trailer=lock % (b"ab" * 32, b"cd" * 32))


def pdf_bomb(megabytes):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * 2**20) for _ in range(megabytes)) + packer.flush()
    return pdf_of(packed, packed=True)


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def word_with_body(xml):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(word("BODY"))) as plain, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in plain.namelist():
            new.writestr(name, plain.read(name).replace(b"<w:p><w:r><w:t>BODY</w:t></w:r></w:p>", xml))
    return stream.getvalue()


def picture(format="PNG", colour="teal", **options):
    stream = io.BytesIO()
    image = Image.new("RGB", (40, 30), colour)
    image.paste("white", (0, 0, 10, 10))
    image.save(stream, format, **options)
    return stream.getvalue()


def located_picture(format, **options):
    """With `PLACE` in each kind of metadata that the format has, and turned a quarter."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = PLACE
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (38.0, 43.0, 20.0)}
    text = PngImagePlugin.PngInfo()
    text.add_text("Location", PLACE)
    text.add_itxt("XML:com.adobe.xmp", PLACE, zip=True)
    data = picture(format, exif=exif, xmp=PLACE.encode(), comment=PLACE.encode(), pnginfo=text, **options)
    # Phones append a video, with its own record of the place.
    return data + PLACE.encode()


def upload(agent, data, filename="", **arguments):
    return agent.file_upload(data_base64=base64.b64encode(data).decode(), filename=filename, **arguments)


def attaching(*ids, tier="public"):
    return f"---\nvisibility: {tier}\nfiles: [{', '.join(ids)}]\n---\nSee the file.\n"
