"""Opens what a run needs, and keeps account of what it has had to do without."""

import logging
from collections.abc import Callable
from typing import TypeVar

from sfcw.errors import DataError
from sfcw.resources.catalogue import Resource
from sfcw.resources.progress import expecting

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Resources:
    def __init__(self, run: "Resources | None" = None) -> None:
        """One that is made from a `run` shares its failures, and has `warnings` of its own, as for one row."""
        self._failures: dict[Resource, DataError] = run._failures if run else {}
        self._logged: set[str] = run._logged if run else set()
        self.warnings: dict[str, None] = {}
        """One for each resource that could not be had. It is a dict to keep their order."""

    @property
    def has_failed(self) -> bool:
        """Whether the run has had to do without anything."""
        return bool(self._failures)

    def require(self, resource: Resource, open_it: Callable[[], T]) -> T:
        """Raises `DataError` if it cannot be had. A download that has failed is not tried again for every row."""
        if failure := self._failures.get(resource):
            raise DataError(*failure.args)
        try:
            with expecting(resource):
                return open_it()
        except DataError as error:
            self._failures[resource] = error
            raise

    def optional(self, resource: Resource, open_it: Callable[[], T], *, is_named: bool = False) -> T | None:
        """None if it cannot be had, unless the user named it or it is declared as one that sfcw cannot do without."""
        try:
            return self.require(resource, open_it)
        except DataError as error:
            if is_named or not resource.without:
                raise
            if str(error) not in self._logged:
                self._logged.add(str(error))
                _log.warning("Going on without %s: %s", resource.title, error)
            self.warnings[resource.without.format(resource.title)] = None
            return None
