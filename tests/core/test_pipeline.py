import sys

from da_component import Dialog, Turn, load_model


def lines_run(work):
    """A measure of work that does not depend on the machine."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace if frame.f_code.co_filename.endswith("pipeline.py") else None

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(earlier)
    return count


def test_short_dialogs_beside_a_long_one_add_only_their_own_work(toy_model_folder):
    model = load_model(toy_model_folder)
    short, long = [Dialog(turns=[Turn("")])] * 300, [Dialog(turns=[Turn("")] * 300)]
    apart = lines_run(lambda: [*model.tag(short), *model.tag(long)])
    assert lines_run(lambda: list(model.tag(short + long))) < 1.2 * apart
