import io
import stat
import struct
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.errors import Invalid, PayloadTooLarge
from contexts.features.imports.archive import Limits, open_archive
from tests.contexts.features.imports.packing import LegacyName, memory_under, zipped


def contents(data, **options):
    with open_archive(io.BytesIO(data), **options) as archive:
        return {entry.path: entry.read() for entry in archive.entries}


def refusals(data):
    with open_archive(io.BytesIO(data)) as archive:
        return {refusal.path: refusal.reason for refusal in archive.refused}


def test_a_folder_and_its_zip_look_the_same(tmp_path):
    files = {"vault/a.md": b"a", "vault/deep/b.md": b"b", "vault/.DS_Store": b"", "__MACOSX/._a.md": b""}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    with open_archive(tmp_path) as archive:
        found = {entry.path: entry.read() for entry in archive.entries}

    assert archive.wrapper == "vault"
    assert found == contents(zipped(files)) == {"a.md": b"a", "deep/b.md": b"b"}


def test_a_lone_file_is_one_entry_even_a_word_document():
    document = zipped({"[Content_Types].xml": b"", "word/document.xml": b""})

    assert contents(b"hello", name="C:\\notes\\a.md") == {"a.md": b"hello"}
    assert contents(document, name="cv.docx") == {"cv.docx": document}


def test_a_hidden_folder_is_not_wrapping():
    assert list(contents(zipped({"x/.oneself/manifest.json": b"{}"}))) == [".oneself/manifest.json"]


def test_names_from_macos_and_windows_are_read():
    assert list(contents(zipped({unicodedata.normalize("NFD", "사과é.md"): b""}))) == ["사과é.md"]
    legacy = zipped({LegacyName("笔记\\杭州.md"): b"", LegacyName("简历.md"): b""})
    assert set(contents(legacy)) == {"笔记/杭州.md", "简历.md"}


def test_inner_zips_are_opened_unless_turned_off():
    data = zipped({"a.md": b"a", "part.zip": zipped({"b.md": b"b"}), "cut.zip": b"PK\x03\x04"})

    assert contents(data) == {"a.md": b"a", "part.zip/b.md": b"b"}
    assert "damaged" in refusals(data)["cut.zip"]
    assert "part.zip" in contents(data, limits=Limits(inner_zips=0))


@pytest.mark.parametrize("name", ["../x.md", "a/../../x.md", "/etc/x.md", "..\\x.md", "C:\\x.md"])
def test_an_entry_that_points_outside_refuses_the_zip(name):
    with pytest.raises(Invalid, match="points outside"):
        contents(zipped({"a.md": b"", name: b""}))


def test_symbolic_links_are_never_followed(tmp_path):
    link = zipfile.ZipInfo("link.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    data = zipped({link: b"elsewhere.md", "a.md": b"a"})
    (tmp_path / "elsewhere.md").write_text("secret")
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/link.md").symlink_to(tmp_path / "elsewhere.md")

    assert list(contents(data)) == ["a.md"]
    assert "symbolic link" in refusals(data)["link.md"]
    with open_archive(tmp_path / "vault") as archive:
        assert archive.entries == []
        assert "symbolic link" in archive.refused[0].reason


def test_a_bomb_is_refused_unopened():
    bomb = zipped({"zeros.md": bytes(70 * 2**20)})

    with memory_under(2):
        with pytest.raises(PayloadTooLarge, match="ZIP bomb"):
            contents(bomb)
        with pytest.raises(PayloadTooLarge, match="ZIP bomb"):
            contents(zipped({"inner.zip": bomb}))


def test_an_entry_that_understates_its_size_is_not_inflated():
    data = bytearray(zipped({"zeros.md": bytes(20 * 2**20)}))
    struct.pack_into("<L", data, data.index(b"PK\x01\x02") + 24, 100)

    with memory_under(2), pytest.raises(Invalid, match="damaged"):
        contents(bytes(data))


def test_a_huge_directory_is_refused_before_it_is_listed():
    one = zipped({"a": b""})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[start:end] * 200_000
    tail = bytearray(one[end:])
    struct.pack_into("<L", tail, 12, len(directory))
    data = one[:start] + directory + tail

    with memory_under(15), pytest.raises(PayloadTooLarge, match="more than 50000 files"):
        contents(data)


@pytest.mark.parametrize(
    ("files", "limits", "cause"),
    [
        ({"a": b"", "b": b"", "c": b""}, Limits(entries=2), "more than 2 files"),
        ({"a": bytes(600), "b": bytes(600)}, Limits(unpacked_bytes=1000), "unpacks to more than"),
        ({"d/" * 40 + "a.md": b""}, Limits(), "Folders are nested too deeply"),
        ({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"a": b""})})})}, Limits(), "ZIPs are nested"),
    ],
)
def test_each_limit_is_named(files, limits, cause):
    with pytest.raises(PayloadTooLarge, match=cause):
        contents(zipped(files), limits=limits)


def test_compression_that_cannot_be_bounded_is_refused():
    assert "compression" in refusals(zipped({"a.md": b"a"}, zipfile.ZIP_BZIP2))["a.md"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 199), st.integers(0, 255)), max_size=4))
def test_a_corrupted_zip_is_read_or_refused_clearly(changes):
    data = bytearray(zipped({"a.md": b"hello", "é/b.md": b"world"}))
    for position, byte in changes:
        data[position] = byte

    try:
        found = contents(bytes(data))
    except (Invalid, PayloadTooLarge):
        return
    assert not any(path.startswith(("/", "../")) for path in found)
