"""The words that make a saved experiment a lesson."""

import re
from typing import Annotated

from bayes_gui.declaration import Line, Settings, parsed_by, setting
from bayes_gui.text.errors import InputError
from bayes_gui.text.language import N_, _


def _prose(text: object) -> str:
    """With its line breaks, but without the characters that an XML file cannot hold."""
    if not isinstance(text, str):
        raise InputError(_("This is the wrong kind of value."))
    lines = "\n".join(text.splitlines())
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", lines).strip()


Prose = Annotated[str, parsed_by(_prose)]


class Lesson(Settings):
    title: Line = setting("", N_("Title"), N_("It heads the plots."))
    question: Prose = setting("", N_("Question"), N_("The lesson opens on this, paused."))
    watch: Prose = setting("", N_("Watch"), N_("The explanation, which waits for Reveal."))
    next: Prose = setting("", N_("Try next"), N_("What to change, once the answer is known."))
    hide_exact: bool = setting(
        False,
        N_("Hide the exact answer"),
        N_("Keep it out of the plots and the table until Reveal."),
    )
