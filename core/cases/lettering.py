"""Any text as ReportLab's markup for just that text, in fonts that have its letters.

DejaVu comes with matplotlib, and is embedded. A letter that it lacks is embedded from a font of this computer, or else
set in one of the PDF standard's Chinese, Japanese and Korean fonts, or else spelled as its code.
"""

import unicodedata
from contextlib import suppress
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

PLAIN, BOLD, MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
_STANDARD = {"STSong-Light": "gbk", "HeiseiKakuGo-W5": "shift_jis", "HYGothic-Medium": "euc_kr"}
# Windows's, macOS's and Linux's usual fonts for Chinese, tried first so that one name is set in one font.
_LIKELY = ("msyh.", "simsun.", "arial unicode", "songti", "stheiti", "wqy-", "droidsansfallback", "malgun.")


@cache
def own_font(name: str) -> TTFont:
    font = TTFont(name, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return font


def markup(text: str, font: str) -> str:
    """For a paragraph in `font`."""
    runs = []
    for found, letters in groupby(text.replace("\r\n", "\n"), lambda letter: _font_for(letter, font)):
        run = "".join(letter if found else _spelled(letter) for letter in letters)
        run = escape(run, quote=False).replace("\n", "<br/>")
        runs.append(run if found in ("", font) else f'<font name="{found}">{run}</font>')
    return "".join(runs)


def _spelled(letter: str) -> str:
    return "⇥" if letter == "\t" else f"[U+{ord(letter):04X}]"


@cache
def _font_for(letter: str, font: str) -> str:
    """Empty if there is none, and for what would hide or reorder other text."""
    if letter == "\n":
        return font
    if unicodedata.category(letter).startswith("C") or ord(letter) > 0xFFFF:
        return ""
    for name in (font, PLAIN):
        if own_font(name).face.charToGlyph.get(ord(letter)):
            return name
    for path in _installed():
        if ord(letter) in _letters_of(path) and (embedded := _embedded(path)):
            return embedded
    for name, encoding in _STANDARD.items():
        if unicodedata.east_asian_width(letter) in "WF" and letter.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return ""


@cache
def _installed() -> list[str]:
    def rank(path: str) -> tuple[int, str]:
        return next(
            (at for at, start in enumerate(_LIKELY) if Path(path).name.lower().startswith(start)), len(_LIKELY)
        ), path

    return sorted((path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower()), key=rank)


@cache
def _letters_of(path: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):
        return frozenset(FT2Font(path).get_charmap())
    return frozenset()


@cache
def _embedded(path: str) -> str:
    """Empty where ReportLab cannot read its outlines, or its licence forbids embedding."""
    with suppress(Exception):  # a font of any make and age can fail its parser in any way
        pdfmetrics.registerFont(TTFont(name := f"Installed{_installed().index(path)}", path))
        return name
    return ""
