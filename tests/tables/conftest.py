"""The encodings and line ends in which people save a file."""

import pytest

SAVINGS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\r")]


@pytest.fixture(params=SAVINGS, ids=lambda saving: saving[0])
def saved(request):
    encoding, line_end = request.param
    return lambda text: text.replace("\n", line_end).encode(encoding)
