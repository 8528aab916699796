"""Pages that stand alone and work offline, and a dialog in a notebook."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from da_builtins.writers.html import evaluation
from da_builtins.writers.html.colours import Colours
from da_builtins.writers.html.page_data import PageData
from da_builtins.writers.units import act_name
from da_component.plugin import Dialog, ReportRequest, WriteRequest, shown_units

_FOLDER = Path(__file__).parent
# They run as one script, in this order.
_DIALOG_SCRIPTS = (
    *("elements", "paging", "focus", "data", "filters", "filter_controls", "address"),
    *("figures", "mix", "successions", "pitch", "timeline", "timeline_controls"),
    *("lines", "conversation", "overview", "player", "corrections", "editor", "saving"),
    *("printing", "main"),
)
_NOTEBOOK_TURNS = 200


class HtmlWriter:
    suffixes = (".html", ".htm")

    def write(self, request: WriteRequest) -> None:
        assets = _assets(_DIALOG_SCRIPTS, ["page", "dialogs", "print"])
        page = _template("dialogs.html").generate(data=PageData(request), **assets)
        request.stream.writelines(piece.encode() for piece in page)

    write_summary = write

    def write_report(self, request: ReportRequest) -> None:
        page = _template("evaluation.html").render(
            **evaluation.page_values(request),
            **_assets(["evaluation"], ["page", "evaluation", "print"]),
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


def _assets(scripts: Iterable[str], styles: Iterable[str]) -> dict[str, str]:
    script = "".join((_FOLDER / f"scripts/{name}.js").read_text("utf-8") for name in scripts)
    style = "".join((_FOLDER / f"styles/{name}.css").read_text("utf-8") for name in styles)
    return {
        "style": Markup(style),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_FOLDER / "templates")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(name)
