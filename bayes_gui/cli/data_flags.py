"""The flags that say how to read a data file."""

import click


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


OPTIONS = (
    click.option(
        "--column",
        multiple=True,
        help="A data file's column: its name, letter or number. Repeat it for groups side by side.",
    ),
    click.option("--sheet", help="The sheet of a workbook."),
    click.option("--by", metavar="COLUMN", help="A column that names each row's group."),
    click.option("--group", multiple=True, help="A group to read. May repeat. By default, all."),
    click.option(
        "--versus", help="An independent group to subtract: a column, or a group of --by."
    ),
    click.option("--minus", help="Paired data to subtract: a column, or after --group a group."),
    click.option(
        "--pair-by", metavar="COLUMN", help="The column that matches paired groups' rows."
    ),
    click.option("--exposure-column", help="A column that gives each count's exposure."),
    click.option("--rows", metavar="FIRST-LAST", help="The rows to read, such as 6-17."),
    click.option("--separator", help="A character, or tab, space or none. By default, detected."),
    click.option("--encoding", help="Such as utf-8 or cp1251. By default, detected."),
    click.option("--decimal", type=choice("point", "comma"), help="The file's decimal mark."),
    click.option("--skip-text", is_flag=True, help="Skip text among the numbers."),
    click.option("--summary-rows", type=choice("skip", "keep"), help="For Total or Mean rows."),
    click.option("--header", type=choice("yes", "no"), help="Whether the file has a header."),
    click.option(
        "--row-names",
        type=choice("yes", "no"),
        help="Whether a header that is one name short leaves out the first column's.",
    ),
    click.option("--hidden-rows", type=choice("skip", "keep"), help="For a workbook's."),
    click.option(
        "--missing",
        multiple=True,
        metavar="VALUE",
        help="A code for a missing value, such as -999; none keeps every number. May repeat.",
    ),
)
