"""The built-in stores of histories."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_stores() -> list[Plugin]:
    return [
        Plugin("memory", f"{__name__}.memory:MemoryStore", "Bounded, in this process."),
        Plugin("sqlite", f"{__name__}.sqlite:SqliteStore", "One file, shared by processes."),
        Plugin("redis", f"{__name__}.redis:RedisStore", "A Redis server or cluster."),
        Plugin("rediss", f"{__name__}.redis:RedisStore", "The same, over TLS."),
    ]
