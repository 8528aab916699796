"""The errors that a user can mend. Each message is one sentence with the place and the cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class DialogActError(Exception):
    """The base of every error that da-component raises on purpose."""


class InputError(DialogActError, ValueError):
    """A turn, file or corpus cannot be used as it is."""


class SettingsError(DialogActError, ValueError):
    """A setting is unknown or has a value that it cannot take."""


class ModelError(DialogActError):
    """A model is missing, damaged or too new."""


class PluginError(DialogActError):
    """A plugin is unknown, broken or in conflict with another."""


class StoreError(DialogActError):
    """A store of histories cannot be reached or read."""


class MissingExtraError(DialogActError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into one line with the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}: pip install 'da-component[{extra}]'"
        ) from error
    except ImportError as error:
        if isinstance(error, DialogActError):
            raise
        raise MissingExtraError(
            f"{purpose} needs a library that fails to load ({error}); install releases that fit "
            f"each other, as a new environment gets from pip install 'da-component[{extra}]'"
        ) from error


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place in front of any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """End a message about an unknown name with the nearest known one, or else with them all."""
    choices = sorted(known)
    if nearest := get_close_matches(name, choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    return f"choose from {', '.join(choices)}." if choices else "there are none to choose from."
