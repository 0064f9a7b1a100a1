"""SciPy's sparse matrix, imported in half the usual time.

SciPy reads every attribute of NumPy, which imports NumPy's Fortran tools, its test kit and more. Those are first
replaced by modules that load when they are used.
"""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

import numpy as np

__all__ = ["csr_array", "vstack"]


def _import_on_first_use(name: str) -> None:
    if (spec := find_spec(f"numpy.{name}")) and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(np, name, module)


for _name in ("f2py", "polynomial", "testing"):
    if f"numpy.{_name}" not in sys.modules:
        _import_on_first_use(_name)

from scipy.sparse import csr_array, vstack  # noqa: E402
