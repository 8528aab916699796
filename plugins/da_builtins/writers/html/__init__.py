"""Pages that stand alone and work offline, and a dialog in a notebook."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from da_builtins.writers.html import evaluation
from da_builtins.writers.html.boundaries import Boundaries
from da_builtins.writers.html.colours import Colours
from da_builtins.writers.timing import has_times, place_in_time
from da_builtins.writers.units import act_name, named
from da_component.plugin import Dialog, ReportRequest, WriteRequest, shown_units

_TEMPLATES = Path(__file__).parent / "templates"
_NOTEBOOK_TURNS = 200


class HtmlWriter:
    suffixes = (".html", ".htm")

    def write(self, request: WriteRequest) -> None:
        page = _template("dialogs.html").generate(
            dialogs=_dialog_data(request.dialogs, Colours(request.labels)),
            **_assets("elements.js", "charts.js", "timeline.js", "views.js", "dialogs.js"),
        )
        request.stream.writelines(piece.encode() for piece in page)

    def write_report(self, request: ReportRequest) -> None:
        page = _template("evaluation.html").render(
            **evaluation.page_values(request), **_assets("evaluation.js")
        )
        request.stream.write(page.encode())

    def fragment(self, dialog: Dialog) -> str:
        """For notebooks, which may strip scripts and style sheets, so it has neither."""
        return _template("notebook.html").render(
            name=dialog.id,
            turns=[(turn.speaker, shown_units(turn)) for turn in dialog.turns[:_NOTEBOOK_TURNS]],
            left_out=len(dialog.turns) - _NOTEBOOK_TURNS,
            act_name=act_name,
            colour=Colours(),
        )


def _dialog_data(dialogs: Iterable[Dialog], colour: Colours) -> Iterator[Markup]:
    """Each dialog as the JSON that dialogs.js unpacks."""
    spellings: dict[str, str] = {}

    def spelt(speaker: str | None) -> str | None:
        """One file's `doctor` is another's `Doctor`. In a short tag, though, case may matter."""
        return (
            spellings.setdefault(speaker.casefold(), speaker)
            if speaker and speaker[3:]
            else speaker
        )

    for name, dialog in named(dialogs):
        boundaries = Boundaries(dialog)
        units = []
        for placed in place_in_time(dialog):
            unit = placed.unit
            details = {
                "tags": unit.dimensions,
                "why": str((unit.extra or {}).get("explanation", "")),
                **boundaries.after(placed.turn, unit),
            }
            units.append(
                (
                    placed.turn,
                    spelt(placed.speaker),
                    unit.text,
                    act_name(unit),
                    unit.confidence and round(unit.confidence, 4),
                    round(placed.start, 2),
                    round(placed.end, 2),
                    {key: value for key, value in details.items() if value} or None,
                )
            )
        data = {
            "name": name,
            "turns": len(dialog.turns),
            "timed": has_times(dialog),
            "note": boundaries.trouble,
            "colours": {act: colour(act) for act in dict.fromkeys(unit[3] for unit in units)},
            "units": units,
        }
        # Without a "<", no text can end the script element that holds it.
        yield Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def _assets(*scripts: str) -> dict[str, str]:
    script = "".join((_TEMPLATES / name).read_text("utf-8") for name in scripts)
    return {
        "style": Markup((_TEMPLATES / "page.css").read_text("utf-8")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_TEMPLATES)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(name)
