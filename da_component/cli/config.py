"""Settings from `--config` and from options. An option wins."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from da_component.contracts.settings_check import check_settings
from da_component.errors import SettingsError
from da_component.settings import Settings

# PyYAML follows YAML 1.1, in which a learning rate such as 1e-3 is a string.
_EXPONENT = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+$")


def gather_settings(config: Path | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The file's settings, with those of the options that are settings and were given."""
    keys = Settings.__struct_fields__
    given = {key: value for key, value in options.items() if key in keys and value is not None}
    return {**(_read_config(config) if config else {}), **given}


def parse_value(text: str) -> Any:
    """One value as it would stand in the file, such as 4, 1e-3, true or [a, b]."""
    try:
        return _parse_yaml(text)
    except ValueError:
        return text


def _read_config(path: Path) -> dict[str, Any]:
    parse = msgspec.json.decode if path.suffix.lower() == ".json" else _parse_yaml
    try:
        values = parse(path.read_text("utf-8-sig")) or {}
        if not isinstance(values, dict):
            raise SettingsError("expected settings by name, such as `threshold: 0.6`.")
        check_settings(values)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise SettingsError(f"{path}: {error}; it must be YAML or JSON in UTF-8.") from None
    return values


def _parse_yaml(text: str) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_implicit_resolver("tag:yaml.org,2002:float", _EXPONENT, list("-+.0123456789"))
    try:
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise ValueError(str(error).splitlines()[0]) from None
