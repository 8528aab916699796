"""Measure `common-words` on real text: python -m recipes.identifier_figures

For text in a listed language it gives the share of turns that are refused, and the share that
go to the wrong network of the cascade. For other text it gives the share that are refused.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

import click

from da_builtins.language_identifiers.common_words import CommonWords
from da_component import Dialog, Turn
from da_component.plugin import PartFiles, TurnView
from recipes import corpora
from recipes.common_words import spared
from recipes.en_general.language_figures import LISTED
from recipes.en_general.language_sets import chat_sets, labelled_sets, part_of, sentence_sets

_DIALECTS = {"gsw": "de", "swg": "de", "arz": "ar", "arq": "ar", "yue": "zh", "wuu": "zh"}
_TURNS_A_DIALOG = 40


def _bare(text: str) -> str:
    return re.sub(r"[.,;:?!¿¡。，？！؟،]", " ", text.lower())


def _mistyped(text: str) -> str:
    """Bare, with two letters swapped or one lost in every fourth word."""
    chance, words = random.Random(text), _bare(text).split()
    for place, word in enumerate(words):
        if len(word) > 3 and chance.random() < 0.25:
            at = chance.randrange(1, len(word) - 1)
            slip = chance.choice([word[at + 1] + word[at], word[at + 1]])
            words[place] = word[:at] + slip + word[at + 2 :]
    return " ".join(words)


# The form of the text, and whether earlier turns are known.
_CONDITIONS: dict[str, tuple[Callable[[str], str], bool]] = {
    "in dialog": (str, True),
    "alone": (str, False),
    "alone, mistyped": (_mistyped, False),
}


def identified(
    identifier: CommonWords, dialogs: Sequence[Dialog], form: Callable[[str], str], follow: bool
) -> Iterator[tuple[str, str | None]]:
    for dialog in dialogs:
        latest = None
        for turn in dialog.turns[:_TURNS_A_DIALOG]:
            view = TurnView.of(Turn(form(turn.text)))
            language = identifier.identify(view, latest if follow else None)
            latest = language or latest
            yield view.turn.text, language


def _listed_sets() -> Iterator[tuple[str, str, Callable[[], list[Dialog]]]]:
    for name in ("oasis", "swda", "multidogo"):
        yield f"{name}-en", "en", partial(corpora.load, name, "dev")
    yield "wmt-chat-en", "en", _english_chats
    for name, read in (labelled_sets() | chat_sets() | sentence_sets()).items():
        code = name.rpartition("-")[2]
        if (code in LISTED and not name.startswith(("xsid", "tatoeba"))) or code in _DIALECTS:
            yield name, _DIALECTS.get(code, code), read


def _english_chats() -> list[Dialog]:
    chats = (dialog for read in chat_sets().values() for dialog in read())
    return [Dialog(turns=[Turn(t.extra["english"]) for t in chat.turns]) for chat in chats]


@click.command(help=__doc__)
@click.option("--test", is_flag=True, help="Use the test half of each set.")
@click.option("--sample", type=int, help="Use so many dialogs or sentences of each set.")
@click.option("--show", is_flag=True, help="Print some of the mistakes.")
def main(test: bool, sample: int | None, show: bool) -> None:
    files = PartFiles()
    files.write_json("contents.json", {"languages": LISTED})
    identifier = CommonWords(files)
    print(f"{'refused, wrong network':26}" + "".join(f"{key:>18}" for key in _CONDITIONS))
    for name, own, read in _listed_sets():
        dialogs, cells, mistakes = part_of(read(), test, sample), "", set()
        for form, follow in _CONDITIONS.values():
            found = list(identified(identifier, dialogs, form, follow))
            refused = [pair for pair in found if pair[1] not in (None, *LISTED)]
            astray = [
                (text, language)
                for text, language in found
                if language in (None, *LISTED) and (language in (None, "en")) != (own == "en")
            ]
            cells += f"{len(refused) / len(found):11.2%} {len(astray) / len(found):6.1%}"
            mistakes |= {*refused[:2], *astray[:3]}
        print(f"{name:18}{len(found):8,}{cells}")
        if show:
            print("    " + "; ".join(f"{text[:40]} ({code})" for text, code in mistakes))
    shares = {}
    for name, read in sentence_sets().items():
        if name.rpartition("-")[2] not in (*LISTED, *_DIALECTS):
            unseen = part_of(read(), True, sample) if test else spared(part_of(read(), False))
            found = list(identified(identifier, unseen, str, False))
            shares[name] = fmean(language not in (None, *LISTED) for _, language in found)
    print(f"unlisted, alone: {fmean(shares.values()):.1%} refused, as a mean of {len(shares)} sets")
    worst = sorted(shares, key=shares.__getitem__)[:30]
    print("  " + ", ".join(f"{name} {shares[name]:.0%}" for name in worst))


if __name__ == "__main__":
    main()
