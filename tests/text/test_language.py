import ast
import re
from importlib.resources import files
from pathlib import Path
from string import Formatter

from babel.messages.pofile import read_po

import bayes_gui


def marked():
    trees = (
        ast.parse(path.read_text("utf-8")) for path in Path(bayes_gui.__file__).parent.rglob("*.py")
    )
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {
        call.args[0].value
        for call in calls
        if getattr(call.func, "id", "") in ("_", "N_") and isinstance(call.args[0], ast.Constant)
    }


def japanese():
    messages = {}
    for part in (files("bayes_gui_resources.translations") / "ja").iterdir():
        with part.open("rb") as file:
            messages |= {entry.id: entry.string for entry in read_po(file) if entry.id}
    return messages


def test_every_message_is_translated_and_none_is_left_over():
    assert {message for message, text in japanese().items() if text} == marked()


def test_translations_keep_their_placeholders():
    def fields(text):
        return {part[1:3] for part in Formatter().parse(text) if part[1] is not None}

    for message, text in japanese().items():
        assert fields(text) == fields(message), message


def test_results_are_in_japanese_but_json_is_not(command):
    printed = command("run", "--language", "ja", "--compare", "method").output
    assert "事後平均" in printed
    assert set(re.findall("[A-Za-z]{2,}", printed)) <= {"MAP", "ESS", "SD", "BF"}
    assert command("run", "--language", "ja", "--json").output == command("run", "--json").output
