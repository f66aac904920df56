import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contexts.core.encoding import NotText, decode_stream, decode_text

CHINESE = "# 关于我\r\n我住在杭州西湖附近，喜欢喝茶。\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(CHINESE, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk")],
        ("I like 龙井茶 a lot", "gb18030"),
        ("不吃香菜", "gb18030"),
        ("Salary: £45,000", "cp1252"),
        ("a~{bc~} +AGE- x", "ascii"),
        ("a", "ascii"),
        ("Tea 🍵 in 杭州", "gb18030"),
        ("我住在台北，喜歡喝茶。這是我的筆記", "big5"),
        ("Résumé of José Müller, “the baker”", "cp1252"),
        ("Zürich", "cp1252"),
        ("", "utf-8"),
    ],
)
def test_text_comes_back_however_it_was_saved(text, encoding):
    data = text.encode(encoding)

    assert decode_text(data) == text
    assert "".join(decode_stream(io.BytesIO(data))) == text


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", bytes(64), CHINESE.encode() + b"\xff", b"\xff\xfea"],
    ids=["image", "zeros", "damaged UTF-8", "cut UTF-16"],
)
def test_binary_and_damaged_files_are_not_guessed_at(data):
    with pytest.raises(NotText):
        decode_text(data)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_stream_may_stay_ascii_for_long_and_split_characters_between_pieces(encoding):
    text = "a" * 524_289 + CHINESE * 30_000

    assert "".join(decode_stream(io.BytesIO(text.encode(encoding)))) == text


def test_the_start_of_a_file_may_end_inside_a_character():
    assert decode_text("杭州".encode()[:-1], partial=True) == "杭"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.binary(max_size=60))
def test_any_bytes_are_storable_text_or_refused(data):
    try:
        text = decode_text(data)
    except NotText:
        return
    assert b"\0" not in text.encode()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff"), max_size=40))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode_text(text.encode()) == text
