"""Learn each language's common words for `common-words`: python -m recipes.common_words

It reads only text that may be shipped, and of Tatoeba and xSID only the development halves.
"""

import json
import re
import textwrap
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from da_builtins.language_identifiers.letters import LETTERS, letter_table
from da_builtins.language_identifiers.tokens import (
    INTERNATIONAL,
    LATIN,
    prose_of,
    script_of,
    words_of,
)
from da_builtins.language_identifiers.word_lists import ALL_LANGUAGES, ENGLISH, FOLDER, WordList
from da_component import Dialog
from da_component.plugin import language_code
from recipes import corpora
from recipes.en_general import written_text
from recipes.en_general.language_sets import part_of, sentence_sets

Text = tuple[str, str]
"""A language, and a sentence or turn in it."""

_WELL_KNOWN = ("en", *written_text.LANGUAGES)
# Their short sentences cannot be told from a well-known language's, whose dialects would suffer.
_TOO_ALIKE = {"ms", "max", "cbk"}
_DIALECTS = {"gsw": "de", "swg": "de"}
_MOST_WORDS = {"en": 12_000, "ko": 3000}
_MOST_WORDS_WELL_KNOWN, _MOST_WORDS_OTHERWISE = 6000, 300
_QUICK_ENGLISH_WORDS, _MOST_WORDS_SPELT = 6000, 12_000
# A listed language shares these with others. Any other script tells enough by itself.
_SHARED_SCRIPTS = {LATIN, "CYRILLIC", "ARABIC"}
# By how many nats a word is commoner in English than anywhere else.
_SPEAKS_FOR_ENGLISH, _SHARED = 2, -1
_COMMON = 7
_ONE_CARELESS_IN = 4
# By how many nats fewer turns come in a language that is not well known.
_SELDOM_SPOKEN = 4


def spared(sentences: list[Dialog]) -> list[Dialog]:
    """The fifth of a development half on which the identifier's constants are chosen."""
    return sentences[::5]


def not_spared(sentences: list[Dialog]) -> list[Dialog]:
    return [dialog for number, dialog in enumerate(sentences) if number % 5]


def _of(language: str, dialogs: Iterable[Dialog]) -> Iterator[Text]:
    return ((language, turn.text) for dialog in dialogs for turn in dialog.turns)


def _written() -> Iterator[Text]:
    for language in _WELL_KNOWN:
        for pattern in ("dialogs_*.txt", "scenes_*.txt"):
            dialogs = written_text.written_dialogs(pattern, language)
            yield from _of(language, written_text.without_held_out(dialogs))
        yield from ((language, unit.text) for unit in written_text.written_phrases(language))


def _english_corpora() -> Iterator[Text]:
    """A share of each, so that no corpus's topics crowd out everyday words."""
    for name in ("ami", "mrda", "multidogo", "clinc150", "persuasion", "sgd"):
        texts = list(dict.fromkeys(_of("en", corpora.load(name, "train"))))
        yield from texts[:: 1 + len(texts) // 20_000]


def _other_corpora() -> Iterator[Text]:
    folder = corpora.data_folder() / "languages"
    for chat in json.loads((folder / "bcontrast/train.json").read_bytes()).values():
        yield from (("de", t["target" if t["speaker"] == "agent" else "source"]) for t in chat)
    for path in sorted(folder.glob("diabla/dialogues/*.json")):
        for said in json.loads(path.read_bytes())["utterances"].values():
            french = said["language"] == "french"
            yield "fr", said["original_text" if french else "reference_translation"]
    for language in ("de", "it"):
        for dialog in json.loads((folder / f"woz/woz_train_{language}.json").read_bytes())[::4]:
            yield from ((language, turn["transcript"]) for turn in dialog["dialogue"])
    for meeting in json.loads((folder / "ami-ja/dev.json").read_bytes()):
        yield from (("ja", said["ja_sentence"]) for said in meeting["conversation"])
    with zipfile.ZipFile(folder / "crosswoz/val.json.zip") as archive:
        for dialog in list(json.loads(archive.read("val.json")).values())[::5]:
            yield from (("zh", message["content"]) for message in dialog["messages"])
    for line in (folder / "3i4k/fci.txt").read_text("utf-8").splitlines()[::5]:
        yield "ko", line.partition("\t")[2]
    for path in sorted(folder.glob("ud-*/*.conllu")):
        sentences = re.findall(r"(?m)^# text = (.*)$", path.read_text("utf-8"))
        yield from ((path.name[:2], text) for text in sentences)


def _sentences() -> Iterator[Text]:
    for name, read in sentence_sets().items():
        code = name.rpartition("-")[2]
        language = _DIALECTS.get(code) or language_code(code)
        if language and language not in _TOO_ALIKE:
            yield from _of(language, not_spared(part_of(read(), test=False)))


def count_words(texts: Iterable[Text]) -> tuple[dict[str, Counter[str]], Counter[str]]:
    """Each language's words, and apart from them the names, which have capitals in mid-sentence."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    capitals: dict[str, Counter[str]] = defaultdict(Counter)
    for number, (language, text) in enumerate(texts):
        if language == "en" and number % _ONE_CARELESS_IN == 0:
            text = re.sub("['’]", "", text.lower())  # Or "im" would be German alone.
        cased = text != text.lower()
        for sentence in re.split(r"(?<=[.?!:])\s", text):
            for place, word in enumerate(words_of(prose_of(sentence))):
                counts[language][word.lower()] += 1
                if place and cased and len(word) > 1:
                    capitals[language][word.lower()] += 1 if word.istitle() else -1
    everywhere: Counter[str] = Counter()
    for language in capitals.keys() - {"de"}:
        everywhere.update({w: 1 if n > 0 else -1 for w, n in capitals[language].items() if n})
    names = Counter({word: counts["en"][word] for word, n in everywhere.items() if n > 0})
    for language, words in counts.items():
        own = capitals[language]
        for word in list(words):
            # German nouns have capitals too.
            capital = own[word] > 0 and language != "de"
            if word in INTERNATIONAL or capital or (word in names and own[word] >= 0):
                del words[word]
    return counts, names


def quick_english(lists: dict[str, WordList], english: Counter[str], names: Counter[str]) -> str:
    """The groups of words that `VOTES` weighs, with blank lines between."""
    elsewhere: dict[str, int] = {}
    for language in lists.keys() - {"en"}:
        for word, rarity in lists[language].rarities().items():
            rarity += 0 if language in _WELL_KNOWN else _SELDOM_SPOKEN
            elsewhere[word] = min(rarity, elsewhere.get(word, rarity))
    rarities = lists["en"].rarities()
    common = [word for word, _ in english.most_common(_QUICK_ENGLISH_WORDS) if word.isascii()]
    lead = {word: elsewhere.get(word, 99) - rarities[word] for word in common}
    own = [word for word in common if lead[word] >= _SPEAKS_FOR_ENGLISH]
    shared = {word for word in common if _SHARED <= lead[word] < _SPEAKS_FOR_ENGLISH}
    shared |= {w for w, n in names.items() if n >= 5 and w not in elsewhere and w not in lead}
    commonest = {word for word in own if rarities[word] <= _COMMON}
    foreign = {
        word
        for word, rarity in elsewhere.items()
        if rarity <= _COMMON and script_of(word) == LATIN and rarities.get(word, 99) > rarity + 2
    }
    groups = (commonest, {*own} - commonest, shared | INTERNATIONAL, foreign)
    return "\n\n".join(textwrap.fill(" ".join(sorted(group)), 100) for group in groups) + "\n"


def main() -> None:
    counts, names = count_words(
        [*_written(), *_english_corpora(), *_other_corpora(), *_sentences()]
    )
    lists = {
        language: WordList.of(
            words, 2 if language == "en" else 1, _MOST_WORDS.get(language, _MOST_WORDS_WELL_KNOWN)
        )
        if language in _WELL_KNOWN
        else WordList.of(words, 2, _MOST_WORDS_OTHERWISE)
        for language, words in sorted(counts.items())
    }
    (FOLDER / ALL_LANGUAGES).write_bytes(msgspec.json.format(msgspec.json.encode(lists), indent=1))
    (FOLDER / ENGLISH).write_text(quick_english(lists, counts["en"], names), "utf-8")
    spelt = {
        language: [word for word, _ in words.most_common(_MOST_WORDS_SPELT) if len(word) > 2]
        for language, words in counts.items()
        if _SHARED_SCRIPTS.issuperset(lists[language].scripts)
    }
    (FOLDER / LETTERS).write_bytes(letter_table(spelt))
    print(", ".join(f"{key} {lists[key].unknown:.0%} unknown" for key in _WELL_KNOWN))


if __name__ == "__main__":
    main()
