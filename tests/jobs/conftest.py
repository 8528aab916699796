import pytest


@pytest.fixture
def small_tasks(monkeypatch):
    """So that a few dozen dialogs are a large job."""
    monkeypatch.setattr("da_component.jobs.plan.TASK_BYTES", 4000)
    monkeypatch.setattr("da_component.jobs.plan.PART_BYTES", 20_000)
