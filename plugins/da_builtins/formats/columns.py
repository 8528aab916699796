"""Find a table's header, and which column plays which role."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from unicodedata import normalize

from da_builtins.formats.notation import ROLE
from da_builtins.formats.times import cell_seconds
from da_component.plugin import InputError, SettingsError, limits, suggest

Row = Sequence[str]

# For each role: the names that mean it, and those that do only if none of the first is there.
_NAMES = {
    "text": (
        "text utterance transcript transcription message content sentence speech line "
        "utterancetext messagetext turntext unittext transcripttext texte texto",
        "body words said dialogue dialog unit caption comment messagebody commentbody plainbody "
        "bodytext textbody commenttext messagecontent msg nachricht mensaje mensagem "
        "messaggio bericht kommentar commentaire comentario",
    ),
    "speaker": (
        "speaker speakername speakerlabel sprecher locuteur hablante",
        "speakerid spk who participant sender from author caller party person character name role "
        "user username authorname sendername fromname commentauthor createdby postedby authorid "
        "interlocutor senderid authortype sendertype createdbyname absender autor auteur "
        "expediteur remitente remetente autore mittente afzender updatername direction",
    ),
    "dialog": (
        "dialog dialogue conversation dialogid dialogueid conversationid convid callid chatid "
        "meetingid interviewid transcriptid",
        "threadid ticketid ticketnumber ticketno caseid casenumber issuekey interactionid "
        "call chat meeting interview session sessionid conversationno recording file filename "
        "thread ticket conversationuuid conversationnumber callsid roomid ticketnr "
        "ticketnummer incidentnumber incidentid",
    ),
    "turn": ("turn turnid turnno turnnumber turnindex", ""),
    "unit": ("unit", ""),
    "act": ("act dialogact dialogueact speechact da acttag datag actlabel dalabel", "label tag"),
    "start": ("start starttime begin begintime onset tmin", "timestamp time timecode"),
    "end": ("end endtime stop stoptime tmax", ""),
    "role": ("role", ""),
    "channel": ("channel", ""),
}
ROLES = (*_NAMES, "messages")  # The last is only of JSON.
HEADER_WITHIN = 40
OUR_HEADER = ("dialog", "turn", "unit", "text")
"""By these, a table that we wrote is known."""

_KNOWN = {role: (strong.split(), weak.split()) for role, (strong, weak) in _NAMES.items()}
_ANY_NAME = {name for strong, weak in _KNOWN.values() for name in strong + weak}
_TIME_UNIT = re.compile(r"(?<=.)(?:in)?(ms|millis|milliseconds|s|secs?|seconds|hhmmss(?:ms)?)$")
_NOT_LETTERS = re.compile(r"[\W_]+")
_NOT_TEXT = re.compile(r"[\d\s.,:-]*")
_ELAPSED = re.compile(r"\d{1,9}(?::\d\d?){0,2}(?:[.,]\d+)*(?:[eE][-+]?\d+| ?s)?|[.,]\d+")
_CLOCK = re.compile(r"\d:\d\d")
_FROM_ZERO = re.compile(r"0?0:\d")


@lru_cache(1024)
def _key(header: str) -> str:
    key = _NOT_LETTERS.sub("", normalize("NFD", header)).lower()  # Accents go with the marks.
    bare = _TIME_UNIT.sub("", key)
    return bare if bare in _KNOWN["start"][0] or bare in _KNOWN["end"][0] else key


def check_roles(wanted: Mapping[str, str]) -> None:
    for role in wanted.keys() - ROLES:
        raise SettingsError(f"a column cannot be the '{role}'; {suggest(role, ROLES)}")


def is_ours(header: Row) -> bool:
    return {cell.strip().lower() for cell in header}.issuperset(OUR_HEADER)


def likeness(row: Row, wanted: Mapping[str, str]) -> int:
    """How many of the row's cells are headers that we know or that the user named."""
    named = {_key(header) for header in wanted.values() if header}
    keys = {_key(cell) for cell in row[:200] if len(cell) < 80}
    return len(keys & _ANY_NAME) + 2 * len(keys & named)


def find_header(rows: Sequence[Row], wanted: Mapping[str, str]) -> int:
    """Among the first rows, since a title or empty rows may stand above it."""
    best, best_score = 0, (0, 0)
    for place, row in enumerate(rows):
        known = likeness(row, wanted)
        score = (known, sum(map(bool, row)))
        if known > 1 and known >= score[1] / 2:
            return place
        # A cell that says "Text" or "Name" further down does not unseat a header.
        if score > best_score and (score[1] > best_score[1] or known > max(1, best_score[0])):
            best, best_score = place, score
    return best


def rows_below(rows: Sequence[list[str]], header: Row, first: int) -> dict[int, list[str]]:
    """By their numbers, from `first`, the rows that are neither empty nor the header again."""
    if len(rows) * len(header) > limits.TABLE_CELLS:
        raise InputError(f"the table has over {limits.TABLE_CELLS:,} cells, the limit; split it.")
    return {n: row for n, row in enumerate(rows, first) if _is_filled(row) and row != header}


def _is_filled(row: Row) -> bool:
    """Markdown draws a rule under the header."""
    cells = "".join(row)
    return bool(cells.strip("-: ") if "---" in cells else cells.strip())


def assign_roles(
    header: Row, rows: Sequence[Row], wanted: Mapping[str, str], needs_acts: bool = False
) -> dict[str, int]:
    """The place of each role's column. The first rows tell a text from a number of that name."""
    roles = _wanted_roles(header, wanted)
    keys = [_key(cell) for cell in header]
    if _from_and_to_are_times(keys, rows):
        keys = [{"from": "start", "to": "end"}.get(key, key) for key in keys]
    ours = is_ours(header)
    for role, (strong, weak) in _KNOWN.items():
        if role in wanted or (role == "unit" and not ours):
            continue
        free = [p for p in range(len(header)) if p not in roles.values() or role == "role"]
        found = [p for p in free if keys[p] in ([role] if ours else strong)]
        if role == "text" and len(found) == 1 and keys[found[0]] == "text":
            roles[role] = found[0]
            continue
        found = [p for p in found if _fits(role, _cells(rows, p), True)]
        if len(found) > 1 and not ours:
            raise InputError(
                f"the {role} could be in {_listed([header[p] for p in found], 'or')}; "
                f"choose one with --column {role}=NAME."
            )
        if not found and not ours:
            found = [p for name in weak for p in free if keys[p] == name]
            found = [p for p in found if _fits(role, _cells(rows, p), False)]
            found = [p for p in found if keys[p] != "direction" or _are_roles(_cells(rows, p))]
            if role == "text" and len(found) > 1 and keys[found[0]] == keys[found[1]]:
                raise InputError(
                    f"several columns are headed {header[found[0]][:40]!r}; give each message a "
                    "row of its own."
                )
        if found:
            roles[role] = found[0]
    # Unless labels are looked for, a `code` is more likely a product's or an error's.
    if needs_acts and "code" in keys and "act" not in {*roles, *wanted}:
        roles |= {} if keys.index("code") in roles.values() else {"act": keys.index("code")}
    if "text" not in roles and {"speaker", "value"} <= set(keys):  # Alone, it may be any value.
        place = keys.index("value")
        roles |= {"text": place} if _fits("text", _cells(rows, place), False) else {}
    if "text" not in roles:
        raise InputError(
            f"none of the columns {_listed([cell for cell in header if cell], 'and')} is known as "
            "the text; head it 'text', or name it with --column text=NAME."
        )
    return roles


def surely_acts(header: str, wanted: Mapping[str, str]) -> bool:
    """A `label` or a `tag` may be of anything, unless the user says that it is the act."""
    return "act" in wanted or _key(header) in _KNOWN["act"][0]


def _from_and_to_are_times(keys: list[str], rows: Sequence[Row]) -> bool:
    """They may also be people's numbers, but those come again, and in either order."""
    if not {"from", "to"} <= set(keys) or set(keys) & {*_KNOWN["start"][0], *_KNOWN["end"][0]}:
        return False
    spans = []
    for row in rows:
        with suppress(ValueError, IndexError):  # A bad cell among times is named when it is read.
            spans.append([cell_seconds(row[keys.index(key)].strip()) for key in ("from", "to")])
    varied = all(len(set(column)) > len(spans) / 2 for column in zip(*spans))
    return len(spans) > len(rows) / 2 and varied and all(a <= b < 1e9 for a, b in spans)


def _wanted_roles(header: Row, wanted: Mapping[str, str]) -> dict[str, int]:
    check_roles(wanted)
    roles = {}
    for role, name in wanted.items():
        if not name or role not in _NAMES:
            continue  # The user says that no column has this role.
        places = [p for p, cell in enumerate(header) if cell.strip() == name]
        places += [p for p, cell in enumerate(header) if _key(cell) == _key(name)]
        if not places:
            raise InputError(f"there is no column '{name}'; {suggest(name, filter(None, header))}")
        roles[role] = places[0]
    return roles


def _cells(rows: Sequence[Row], place: int) -> list[str]:
    return [cell for row in rows if place < len(row) and (cell := row[place].strip())]


def _fits(role: str, cells: list[str], strong: bool) -> bool:
    if role == "text":
        return not cells or not all(map(_NOT_TEXT.fullmatch, cells))
    if role == "speaker" and not strong:
        return not cells or not all(map(_CLOCK.search, cells))
    if role in ("start", "end"):
        if not strong:  # `10:02` under "Time" is more likely the time of day.
            return bool(cells and _FROM_ZERO.match(cells[0]))
        return not cells or any(map(_ELAPSED.fullmatch, cells))
    return role != "channel" or all(cell.isdecimal() and len(cell) < 3 for cell in cells)


def _are_roles(cells: list[str]) -> bool:
    return all(map(ROLE.fullmatch, cells))


def _listed(names: Sequence[str], last_word: str) -> str:
    quoted = [repr(name[:40]) for name in names[:30]]
    return f" {last_word} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def is_text_name(header: str, wanted: Mapping[str, str], weak: bool = False) -> bool:
    return _key(header) in ([_key(wanted["text"])] if "text" in wanted else _KNOWN["text"][weak])
