"""Compare `memory-based` with TiMBL's IB1 in its answers and its speed.

python -m benchmarks.memory_based

Times are CPU times. TiMBL's excludes its training and is given ready-made features. Ours includes
making the features and the scores, one turn a call, with nothing cached at the start.
"""

import gc
import time

from benchmarks.timbl import Comparison, labelled_turns, run_timbl
from da_component.plugin import TurnView
from recipes.conditions import untimed
from recipes.corpora import load


def compare(name: str, train: list[TurnView], test: list[TurnView], k: int = 1) -> None:
    comparison = Comparison(train, k)
    queries = comparison.queries(test)
    agreement, run = comparison.agreement(queries)
    theirs = run.cpu_seconds - run_timbl(comparison.stored, queries[:1]).cpu_seconds
    classifier = comparison.load()
    gc.freeze()
    start = time.process_time()
    for turn in test:
        classifier.classify([turn])
    ours = time.process_time() - start
    print(
        f"{name}, {len(comparison.stored):,} stored, k = {k}: {agreement:.2%} of {len(queries):,} "
        f"agree; {len(queries) / ours:,.0f} units a second against TiMBL's "
        f"{len(queries) / theirs:,.0f} ({theirs / ours:.1f}x)",
        flush=True,
    )


def main() -> None:
    for name in ("oasis", "mrda", "swda"):
        train, test = (untimed(load(name, split)) for split in ("train", "test"))
        for k in (1, 3):
            compare(name, labelled_turns(train[:300], 6000), labelled_turns(test, 4000), k)
    compare("swda", labelled_turns(train), labelled_turns(test, 2000))


if __name__ == "__main__":
    main()
