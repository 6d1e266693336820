"""One gettext catalogue a language."""
