"""Results at full precision: as JSON, and as flat rows for a spreadsheet."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bayes_gui.experiment.result import Result

_CASE = ("label", "model", "quantity", "n", "data_mean", "data_sd", "prior", "method", "draws")
_FIGURES = ("mean", "sd", "median", "map", "interval", "p_above_null", "log_bf10")


def record(result: Result) -> dict[str, Any]:
    exact, solution, parameters = result.exact, result.case.solution, result.parameters
    return {
        **{name: getattr(result, name) for name in _CASE},
        "exact": {
            **{name: getattr(exact, name) for name in (*_FIGURES, "hdi", "p_in_rope")},
            "next": exact.next and exact.next._asdict(),
            "sigma_interval": solution.nuisance and solution.nuisance[1],
        },
        "classical": solution.classical and solution.classical._asdict(),
        "estimate": asdict(result.estimate),
        "parameters": parameters and [each._asdict() for each in parameters],
        "converged": result.converged,
        "reliable": result.reliable,
        "verdict": result.verdict.text,
        "prior_conflict": solution.conflict,
        "notes": result.notes,
    }


def as_json(results: Sequence[Result], accuracy: float | None = None) -> str:
    cases = [
        {**record(result), **({"draws_needed": result.draws_needed(accuracy)} if accuracy else {})}
        for result in results
    ]
    return json.dumps({"cases": cases}, indent=2, allow_nan=False)


def flat_row(result: Result) -> dict[str, Any]:
    """One number or text a cell. Columns that came later stand later, for scripts that count."""
    model, full = result.case.model, record(result)
    exact, estimate, following = full["exact"], full["estimate"], full["exact"]["next"] or {}
    chain_figures = {name: estimate.pop(name) for name in ("acceptance", "divergences")}
    sizes = {name: estimate.pop(name) for name in ("ess_bulk", "ess_tail")}

    def ends(prefix: str, interval: Sequence[float] | None) -> dict[str, Any]:
        return dict(zip((f"{prefix}_low", f"{prefix}_high"), interval or (None, None), strict=True))

    return {
        **{"case": result.label, "name": model.name, "unit": model.unit, "prior": result.prior},
        **{f"exact_{name}": exact[name] for name in _FIGURES if name != "interval"},
        **ends("exact", exact["interval"]),
        **{"level": result.case.experiment.level, "null": model.tested},
        **{name: full[name] for name in ("n", "data_mean", "data_sd")},
        **{f"estimate_{name}": value for name, value in estimate.items()},
        **{name: full[name] for name in ("method", "draws", "verdict", "model", "quantity")},
        **{f"estimate_{name}": value for name, value in chain_figures.items()},
        **ends("exact_hdi", (exact["hdi"][0][0], exact["hdi"][-1][1])),
        **{"exact_hdi_pieces": len(exact["hdi"]), "exact_p_in_rope": exact["p_in_rope"]},
        **ends("exact_next", following.get("interval")),
        "exact_next_p_above_null": following.get("p_above_null"),
        **ends("exact_sigma", exact["sigma_interval"]),
        **ends("classical", full["classical"] and full["classical"]["interval"]),
        "notes": " ".join(full["notes"]),
        **{f"estimate_{name}": value for name, value in sizes.items()},
        "converged": result.converged,
    }


def as_spreadsheet(results: Sequence[Result], separator: str, decimal_mark: str = ".") -> str:
    def cell(value: object) -> object:
        return str(value).replace(".", decimal_mark) if isinstance(value, float) else inert(value)

    rows, text = list(map(flat_row, results)), io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    return text.getvalue()


def inert(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell
