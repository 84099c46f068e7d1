"""`make translations` lists the texts that need translating, and compiles the result."""

import ast
import re
import runpy
from pathlib import Path

import pytest
from desktop import harness
from qgis.PyQt.QtCore import QCoreApplication

from sealane.ui.base import language
from sealane.ui.base.words import tr

SCRIPT = runpy.run_path(str(Path(__file__).resolve().parents[2] / "scripts" / "translations.py"))
CHINESE = SCRIPT["read"](language.FOLDER / "sealane_zh_CN.ts")


def test_every_text_is_translated_and_none_is_left_over():
    assert SCRIPT["texts"]() == {text for text, translation in CHINESE.items() if translation}


def test_a_translation_keeps_its_placeholders():
    for text, translation in CHINESE.items():
        assert sorted(re.findall(r"\{[^}]*\}|[{}]", translation)) == sorted(re.findall(r"\{[^}]*\}|[{}]", text)), text


def test_a_sentence_is_in_chinese():
    sentences = [text for text in CHINESE if len(text.split()) > 4]
    assert sentences and not [text for text in sentences if not re.search("[\u4e00-\u9fff]", CHINESE[text])]


def test_the_compiled_file_says_what_the_source_file_does(qgis_app):
    translator = language.translator("zh_CN")
    QCoreApplication.installTranslator(translator)
    try:
        assert {text: tr(text) for text in CHINESE} == CHINESE
    finally:
        QCoreApplication.removeTranslator(translator)


@pytest.mark.parametrize(
    ("code", "is_translated"),
    [("zh-Hans", True), ("zh_CN", True), ("zh-Hant", False), ("zh_TW", False), ("en_GB", False), ("", False)],
)
def test_only_simplified_chinese_gets_it(qgis_app, code, is_translated):
    assert language.translator(code).isEmpty() != is_translated


def test_texts_are_found_however_they_are_written():
    code = """
tr("One" if few else "Many"); later("Two " "parts"); tr(row["key"]); tr(f"{n} ships")
HEADS = ["Zone", *more]
HEADS += ["Share"]
progress.part(0, 1)(0.5, "Reading")
table = {"title": "Table", "columns": HEADS, "rows": [["data"]]}
options = {"columns": ["mmsi"]}
"""
    assert set(SCRIPT["marked"](ast.parse(code))) == {"One", "Many", "Two parts"}
    assert set(SCRIPT["in_outcomes"](ast.parse(code))) == {"Zone", "Share", "Reading", "Table"}


@pytest.mark.skipif(not harness.is_available(), reason="needs QGIS and xvfb-run")
def test_the_real_desktop_speaks_chinese(tmp_path):
    assert harness.play(Path(__file__).with_name("in_chinese.py"), tmp_path, locale="zh-Hans") == ["Python"]
