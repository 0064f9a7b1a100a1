"""All of HowNet, from the user's own installation of OpenHowNet."""

import io
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sfcw.errors import DataError
from sfcw.lexicon.sense import RankedSense
from sfcw.thesauri import Thesauri

_REPAIR = 'run python -c "import OpenHowNet; OpenHowNet.download()"'


def dictionary_file() -> Path:
    """Where OpenHowNet keeps its dictionary. It is not imported to find out, since that is slow."""
    if find_spec("OpenHowNet") is None:
        raise DataError("OpenHowNet is not installed; install sfcw with its extra `openhownet`")
    moved_to = getattr(sys.modules.get("OpenHowNet.Download"), "OPENHOWNET_RESOURCE_PATH", None)
    file = Path(moved_to or Path.home() / ".openhownet", "resources", "HowNet_dict_complete")
    if not file.is_file():
        raise DataError(f"OpenHowNet's dictionary is not at {file}; {_REPAIR}")
    return file


def read_openhownet(thesauri: Thesauri) -> list[RankedSense]:
    from sfcw.lexicon.readers import entries_of_rows
    from sfcw.tables.records import record_rows

    rows = (
        row._replace(place=f"OpenHowNet, sense {sense.No}")
        for sense in openhownet_senses()
        for row in record_rows(_record(sense), "OpenHowNet")
    )
    return entries_of_rows(rows, thesauri, lenient=True)


def openhownet_senses() -> list[Any]:
    dictionary_file()
    from OpenHowNet import HowNetDict

    class Dictionary(HowNetDict):  # type: ignore[misc]
        def _HowNetDict__gen_sememe_list(self, sense: object) -> list[object]:  # noqa: N802
            """OpenHowNet would scan each definition here, and give up on all of them at the first odd one."""
            return []

    try:
        with redirect_stdout(io.StringIO()) as printed:
            dictionary = Dictionary()
    except Exception as error:  # A damaged pickle can raise anything.
        raise DataError(f"OpenHowNet's data is damaged ({type(error).__name__}: {error}); {_REPAIR}") from None
    # Without one of its files, it prints why and returns a half-made object.
    if not hasattr(dictionary, "en_map"):
        raise DataError(f"OpenHowNet cannot start: {' '.join(printed.getvalue().split())}")
    senses: list[Any] = dictionary.get_all_senses()
    return senses


def _record(sense: Any) -> list[str]:
    """The sense as the lines of HowNet.txt that it was made from."""
    record = {"W_C": sense.zh_word, "G_C": sense.zh_grammar, "W_E": sense.en_word, "G_E": sense.en_grammar}
    return [f"{key}={' '.join((value or '').split())}" for key, value in (record | {"DEF": sense.Def}).items()]
