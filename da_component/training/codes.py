"""A coding scheme: each code's name, with its description and examples if it has any."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from da_component.errors import InputError, located, suggest
from da_component.files.encoding import decoded
from da_component.paths import user_path
from da_component.records.dialog import NO_CODE, Dialog, Turn, Unit

_MOST_BYTES = 2**22
_NAME_KEYS, _DESCRIPTION_KEYS = ("name", "code", "label", "act"), ("description", "definition")
_EXAMPLE_KEYS = ("examples", "example")
_FORM = "write a line for each code, such as `refund: Asks for their money back.`"


@dataclass
class Codes:
    descriptions: dict[str, str] = field(default_factory=dict)
    examples: list[Dialog] = field(default_factory=list)


def read_codes(source: str | Mapping[str, Any] | None) -> Codes:
    """From a file in YAML, JSON or CSV, or from the values that such a file would hold."""
    if source is None:
        return Codes()
    with located(source if isinstance(source, str) else "codes"):
        return _codes(_read(user_path(source)) if isinstance(source, str) else source)


def _read(path: Path) -> Any:
    if not path.is_file():
        raise InputError("there is no such file of codes.")
    if path.stat().st_size > _MOST_BYTES or path.suffix.lower() in (".xlsx", ".xls", ".docx"):
        raise InputError(f"codes come as YAML, JSON or CSV, of up to {_MOST_BYTES:,} bytes.")
    text = decoded(path.read_bytes(), None)
    if path.suffix.lower() not in (".csv", ".tsv"):
        return _parse_yaml(text)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    header, *rows = [*csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)] or [[]]
    # A codebook has columns for its readers too.
    known = {*_NAME_KEYS, *_DESCRIPTION_KEYS, *_EXAMPLE_KEYS}
    keys = [name.strip().lower() for name in header]
    if not set(keys) & {*_NAME_KEYS}:
        raise InputError("head the table's columns 'code' and 'description'.")
    return [{k: c for k, c in zip(keys, row) if k in known} for row in rows if "".join(row).strip()]


def _parse_yaml(text: str) -> Any:
    """Every value is text, so a code may be called `yes` or `1`. A repeated name is kept."""
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            _check_distinct(str(key.value) for key, _ in node.value)
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(text.expandtabs(2), Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"line {line}: {error.problem}; put quotes round a description that holds a colon or "
            "begins with a quote."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"it is not YAML; {_FORM}") from None


def _codes(values: Any) -> Codes:
    if isinstance(values, Mapping) and list(values) == ["codes"]:
        values = values["codes"]
    if isinstance(values, list):
        entries = [entry for item in values for entry in _entries(item)]
    else:
        entries = list(values.items()) if isinstance(values, Mapping) else []
    _check_distinct(str(name) for name, _ in entries)
    codes = Codes()
    for key, entry in entries:
        name = str(key).strip()
        with located(f"the code '{name[:40]}'"):
            description, examples = _details(entry)
        if plain_name(name) == NO_CODE:
            name = NO_CODE
        else:
            codes.descriptions[name] = description
        codes.examples += [Dialog(turns=[Turn(t, units=[Unit(t, act=name)])]) for t in examples]
    if not codes.descriptions or "" in codes.descriptions:
        raise InputError(f"it has no codes, or one without a name; {_FORM}")
    return codes


def _entries(item: Any) -> Iterable[tuple[Any, Any]]:
    """An item of a list: a name, `name: description`, or fields of which one is the name."""
    if not isinstance(item, Mapping):
        return [(item if isinstance(item, str) else "", "")]
    for key in _NAME_KEYS:
        if key in item:
            return [(item[key], {k: value for k, value in item.items() if k != key})]
    return item.items()


def _details(entry: Any) -> tuple[str, list[str]]:
    if not isinstance(entry, Mapping):
        entry = {"examples": entry} if isinstance(entry, list) else {"description": entry}
    known = *_DESCRIPTION_KEYS, *_EXAMPLE_KEYS
    for key in entry.keys() - known:
        raise InputError(f"'{key}' is unknown; {suggest(str(key), known)}")
    description = next((entry[key] for key in _DESCRIPTION_KEYS if entry.get(key)), "")
    examples: Any = next((entry[key] for key in _EXAMPLE_KEYS if entry.get(key)), [])
    examples = examples.splitlines() if isinstance(examples, str) else examples
    if not isinstance(examples, list) or not all(type(t) is str for t in (description, *examples)):
        raise InputError("give one description and a list of examples; quote any with a colon.")
    return " ".join(description.split()), [text.strip() for text in examples if text.strip()]


def _check_distinct(names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if plain_name(name) in seen:
            raise InputError(f"'{name[:40]}' stands twice; keep one.")
        seen.add(plain_name(name))


def plain_name(label: str) -> str:
    """Without the differences of case and spacing that nobody means."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", label.strip().casefold())
