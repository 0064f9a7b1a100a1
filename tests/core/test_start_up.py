"""What a run leaves unread, so that it starts quickly, is still there when it is wanted."""

import subprocess
import sys

from sfcw.settings import registry


def test_the_defaults_are_the_entry_points_that_are_installed():
    assert {default: registry.require(*default).value for default in registry.DEFAULTS} == registry.DEFAULTS


def test_the_parts_of_numpy_that_scipy_does_not_need_are_loaded_when_they_are_used():
    code = """
import sys, numpy, sfcw.scorers.sparse
assert not {"unittest", "numpy.f2py.crackfortran"} & set(sys.modules)
from numpy.testing import assert_allclose
assert_allclose(numpy.polynomial.Polynomial([1, 2])(3), 7)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
