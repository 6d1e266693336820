"""Why entries of a data file were left out: as the saved file keys it, and as a paper says it."""

from bayes_gui.text.language import N_

OMISSIONS = {
    "text": N_("entries that were not numbers"),
    "blank": N_("blank or missing entries"),
    "code": N_("codes for a missing value"),
    "hidden": N_("rows hidden in the workbook"),
    "summary": N_("totals and other summaries"),
    "note": N_("notes and comments"),
    "unpaired": N_("values without a partner"),
    "unlabelled": N_("values without a group"),
    "group": N_("values of other groups"),
    "rows": N_("values outside the chosen rows"),
    "unticked": N_("values that the analyst excluded"),
}
