"""A coding scheme: each code's name, with its description and examples if it has any."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from da_component.errors import InputError, located, suggest
from da_component.files.encoding import decoded
from da_component.paths import user_path
from da_component.records.dialog import NO_CODE, Dialog, Turn, Unit
from da_component.records.labels import plain_name

_MOST_BYTES = 2**22
_HEADER_WITHIN = 40
_NAME_KEYS = ("name", "code", "label", "act")
_DESCRIPTION_KEYS = ("description", "definition", "meaning")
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
    return list(_table_entries(text))


def _table_entries(text: str) -> Iterator[dict[str, Any]]:
    """A codebook has columns for its readers too, which are passed over."""
    keys, rows, delimiter = _table(text)
    named = sorted((key for key in keys if key in _NAME_KEYS), key=lambda key: key != "code")
    # Beside a `code`, a `name` or a `label` is what it means in short.
    described = [key for key in keys if key in _DESCRIPTION_KEYS] or named[1:]
    for row in (row for row in rows if "".join(row).strip()):
        if "".join(row[len(keys) :]).strip():
            if keys[-1] not in (*_DESCRIPTION_KEYS, *_EXAMPLE_KEYS):
                raise InputError(
                    f"the row of {row[0][:40]!r} has more cells than the header; put any text "
                    f"that holds {delimiter!r} in double quotes."
                )
            row[len(keys) - 1 :] = [delimiter.join(row[len(keys) - 1 :])]
        cells = dict(zip(keys, row))
        yield {
            "name": cells.get(named[0], ""),
            "description": cells.get(described[0], "") if described else "",
            "examples": "\n".join(cell for key, cell in zip(keys, row) if key in _EXAMPLE_KEYS),
        }


def _table(text: str) -> tuple[list[str], list[list[str]], str]:
    """The header's keys, the rows below it, and their delimiter. A title may stand above."""
    known = {*_NAME_KEYS, *_DESCRIPTION_KEYS, *_EXAMPLE_KEYS}
    found = []
    for delimiter in ",;\t":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error:
            continue
        for place, row in enumerate(rows[:_HEADER_WITHIN]):
            keys = [cell.strip().lower().rstrip(" _0123456789") for cell in row]  # `example 2`
            if not set(keys).isdisjoint(_NAME_KEYS):
                found.append((keys, rows[place + 1 :], delimiter))
    if not found:
        raise InputError("head the table's columns 'code' and 'description'.")
    return max(found, key=lambda table: len(known.intersection(table[0])))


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
            if "|" in name:
                raise InputError("in a sheet, '|' stands between two codes; rename it.")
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
