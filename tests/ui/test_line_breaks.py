"""Where captions break."""

import unicodedata

import pytest

from visualizer.typeface import text_width, wrap
from visualizer.ui.handout.markup import words

JAPANESE = "「Walk」を出るとき、exit() がちょっとだけ呼ばれます。そして machine.jump（ジャンプ）へ、スーッと移ります！"  # noqa: E501, RUF001
KOREAN = "상태가 바뀌면 먼저 Walk의 exit()가 호출되고, 그다음에 Jump의 enter()가 호출됩니다."
WIDTHS = range(130, 500, 7)


def test_japanese_keeps_punctuation_small_kana_and_latin_words_in_place():
    for width in WIDTHS:
        lines = wrap(JAPANESE, width, 16)
        assert "".join(lines).replace(" ", "") == JAPANESE.replace(" ", "")
        assert max(text_width(line, 16) for line in lines) <= width
        assert [
            line for line in lines if line[0] in "、。」）！ょっャーッ" or line[-1] in "「（"
        ] == []  # noqa: RUF001
        assert all(
            any(word in line for line in lines) for word in ("Walk", "exit()", "machine.jump")
        )


def test_a_space_in_japanese_does_not_end_the_line_early():
    assert wrap("Walk は歩いている状態です", 160, 16) == ("Walk は歩いている状", "態です")


def test_a_new_line_in_japanese_leaves_no_space():
    assert wrap("歩いて\r\n  います。\nOK", 400, 16) == ("歩いています。 OK",)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_korean_breaks_at_spaces(form):
    for width in WIDTHS:
        assert " ".join(wrap(unicodedata.normalize(form, KOREAN), width, 16)) == KOREAN


def test_a_word_that_is_wider_than_the_line_is_cut():
    assert wrap("가나다라. 마바사아", 50, 16) == ("가나다", "라.", "마바사", "아")


def test_html_marks_korean_words_in_a_japanese_paragraph():
    assert words("これは<상태>です") == (
        '<span lang="ja">これは&lt;<span lang="ko">상태</span>&gt;です</span>'
    )
    assert words("두 상태") == '<span lang="ko">두 상태</span>'
