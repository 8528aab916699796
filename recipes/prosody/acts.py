"""`polygram` alone and inside `prosodic`, on the reference units of a corpus's bare test split."""

import click

from da_component import evaluate, train
from recipes.conditions import untimed
from recipes.prosody.models import bare_split

_QUESTIONS = {"naija": "question", "rhapsodie": "question", "mrda": "Q", "ami": "el.inf"}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Choice(list(_QUESTIONS)))
def main(corpus: str) -> None:
    splits = (bare_split(corpus, split) for split in ("train", "dev"))
    model = train(*splits, segmenter="none", classifier="prosodic", decoding="threshold")
    print(*model.describe()["classifier"], sep="\n")
    test = bare_split(corpus, "test")
    for name, dialogs in (("words alone", untimed(test)), ("with prosody", test)):
        report = evaluate(dialogs, model).to_dict()
        keys = ("majority_baseline", "accuracy", "macro_f1")
        question = report["acts"][_QUESTIONS[corpus]]["f1"]
        print(name, *(f"{key} {report[key]:.3f}" for key in keys), f"question_f1 {question:.3f}")


if __name__ == "__main__":
    main()
