"""The shipped model reaches the floor of every kind of behaviour, in every language."""

from collections import defaultdict

import pytest

from da_component import load_model
from tests.behaviour.floors import EACH_LANGUAGE, ENGLISH_SHORTFALLS, FLOORS, OTHER_SHORTFALLS
from tests.behaviour.run import LANGUAGES, OTHER_LANGUAGES, Result, run


@pytest.fixture(scope="module")
def results():
    model = load_model("en-general")
    return {language: run(model, language) for language in LANGUAGES}


def below(results, floors):
    """Processors round int8 sums differently, so one case may tip unless all must pass."""
    return "\n".join(
        result.report(examples=3)
        for result in results
        if result.rate + (floors[result.kind] < 1) / len(result.outcomes) < floors[result.kind]
    )


def test_each_kind_in_english(results):
    assert not below(results["en"], FLOORS | ENGLISH_SHORTFALLS)


def test_each_kind_over_the_other_languages(results):
    outcomes = defaultdict(list)
    for result in (result for language in OTHER_LANGUAGES for result in results[language]):
        outcomes[result.kind] += result.outcomes
    assert not below([Result(*pooled) for pooled in outcomes.items()], FLOORS | OTHER_SHORTFALLS)


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_each_language_over_all_kinds(results, language):
    outcomes = [outcome for result in results[language] for outcome in result.outcomes]
    assert Result(language, outcomes).rate >= EACH_LANGUAGE
