import ast
import re
from importlib.resources import files
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

import bayes_gui
from bayes_gui.storage.lessons import EXAMPLES, example
from bayes_gui.text.language import set_language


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


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_lesson_has_its_figures_and_the_names_of_its_data_in_japanese(name):
    def figures(text):
        return set(re.findall(r"\d+(?:[.,]\d+)*", text))

    experiment, english = example(name)
    set_language("ja")
    translated, display = example(name)
    for part in ("title", "question", "watch", "next"):
        text = getattr(display.lesson, part)
        assert re.search("[ぁ-ヿ一-龥]", text)
        assert part == "title" or re.search("(す|せん|した|う|か)。$", text)
        assert figures(text) >= figures(getattr(english.lesson, part))
    assert not re.search("[a-z]", translated.name + (translated.success or ""))
    assert translated.values == experiment.values
