"""Other people's software: ten tasks in web apps, and five in native ones."""

from episodes import Task

from . import native, web


def tasks() -> list[Task]:
    return [*web.TASKS, *native.TASKS]
