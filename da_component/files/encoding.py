"""Turn a file's bytes into text, or say why they leave doubt."""

import json
import re
from contextlib import suppress

from da_component.errors import InputError

# Short texts score much alike in several code pages, and most files are in the Western one.
# The Turkish one differs from that in a few letters, so it must not fall out of the running.
_WEIGHTS = {"Windows-1252": 1.5, "Windows-1254": 1.3}
_DOUBT = 0.75
# A typographic mark, an emoji or an accent in a Latin word, as only UTF-8 writes them.
_UTF8_SIGN = re.compile(rb"[ -~]{2}(?:\xe2\x80|\xf0\x9f)|[a-z]{2}\xc3[\xa0-\xbf][a-z ]")
_SAMPLE_BYTES = 200_000


def decoded(data: bytes, encoding: str | None) -> str:
    unicode = json.detect_encoding(data)
    try:
        return data.decode(encoding or unicode)
    except UnicodeDecodeError as error:
        if not encoding and unicode == "utf-8" and not _mostly_utf8(data):
            return decoded(data, _code_page(data))
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: the byte 0x{error.object[error.start]:02X} is not {encoding or unicode}"
            "; remove it, or give the file's --encoding."
        ) from None
    except (UnicodeError, LookupError) as error:
        raise InputError(f"it cannot be read as text ({error}); give its --encoding.") from None


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    bad, accented = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return 2 * bad <= accented or len(_UTF8_SIGN.findall(data)) > bad / 20


def _code_page(data: bytes) -> str:
    from chardet import EncodingEra, detect_all

    # Lines of ASCII are the same in every code page, and would only outvote the others.
    sample = b"\n".join(line for line in data.split(b"\n") if not line.isascii() or b"\0" in line)
    found = detect_all(
        sample,
        ignore_threshold=True,
        encoding_era=EncodingEra.MODERN_WEB,
        max_bytes=_SAMPLE_BYTES,
        prefer_superset=True,
    )
    scores = [(f["confidence"] * _WEIGHTS.get(n, 1), n) for f in found if (n := f["encoding"])]
    readings: dict[str, str] = {}
    for score, name in sorted(scores, reverse=True):
        with suppress(UnicodeError, LookupError):
            if score >= _DOUBT * max(scores)[0]:
                readings.setdefault(sample.decode(name), name)
    if len(readings) == 1:
        return readings.popitem()[1]
    names = " or ".join(list(readings.values())[:3]) or "an encoding that is not known here"
    raise InputError(f"its bytes may be {names}; give its --encoding, or save it as UTF-8.")
