"""Models on the Hugging Face Hub, kept in its own cache."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sfcw.errors import DataError
from sfcw.resources.progress import Step, fetching
from sfcw.resources.transfer import StalledError, cause_of, download, minding_stalls
from sfcw.storage.files import writing

if TYPE_CHECKING:
    from huggingface_hub import HfFileMetadata

_COMMIT = re.compile(r"[0-9a-f]{40}")


def model_file(model: str, file: str, revision: str | None, *, offline: bool) -> str:
    """One file of a model, from its folder, the hub's cache or the hub."""
    if Path(model).is_dir():
        return str(Path(model, file))
    if cached := _cached(model, file, revision):
        return cached
    if offline:
        raise _not_downloaded(model)
    from huggingface_hub import constants, hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    # Not `hf_hub_download`, which retries a silent server for minutes, and whose Xet transfers go past a mirror.
    with _asking_the_hub(model, file) as step:
        found = _look_up(model, file, revision)
        commit = revision or found.commit_hash or ""
        target = _folder(model) / "snapshots" / commit / file
        target.parent.mkdir(parents=True, exist_ok=True)
        with writing(target, force=True) as stream:
            url = hf_hub_url(model, file, revision=commit)
            # The hub's own client trusts these, and requests does not look at them.
            trusted = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR") or True
            download(url, stream, step, constants.HF_HUB_DOWNLOAD_TIMEOUT, build_hf_headers(), verify=trusted)
            if found.size not in (None, stream.tell()):
                raise OSError(0, "it arrived with the wrong size")
        if not revision:
            (_folder(model) / "refs").mkdir(exist_ok=True)
            (_folder(model) / "refs" / "main").write_text(commit)
    return str(target)


def model_location(model: str, *, offline: bool) -> str:
    """What to give a library that downloads for itself: the name if the hub answers, or else the cached folder."""
    if Path(model).is_dir():
        return model
    cached, failure = _cached(model, "config.json", None), _not_downloaded(model)
    if not offline:
        from huggingface_hub.errors import EntryNotFoundError

        try:
            with _asking_the_hub(model, "config.json"), suppress(EntryNotFoundError):
                _look_up(model, "config.json", None)
            return model
        except DataError as error:
            failure = error
    if not cached:
        raise failure
    return str(Path(cached).parent)


@contextmanager
def _asking_the_hub(model: str, file: str) -> Iterator[Step]:
    from huggingface_hub import constants

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    timeouts = constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT
    try:
        with minding_stalls(constants.ENDPOINT, *timeouts), fetching(f"{file} of {model} from Hugging Face") as step:
            yield step
    except Exception as error:  # the hub's failures share no base class with its HTTP client's
        advice = "check its name and the connection"
        if isinstance(error, StalledError):
            advice = "run `sfcw data prepare` to try again"
        advice += ", or set HF_ENDPOINT to a mirror of Hugging Face"
        raise DataError(f"cannot fetch the model {model} ({cause_of(error)}); {advice}") from None


def _look_up(model: str, file: str, revision: str | None) -> "HfFileMetadata":
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    found = get_hf_file_metadata(hf_hub_url(model, file, revision=revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    if not _COMMIT.fullmatch(found.commit_hash or ""):
        raise OSError(0, "the answer was not the hub's")
    return found


def _folder(model: str) -> Path:
    """The model's folder in the hub's cache. The hub's own function for this is slow to import."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}")


def _cached(model: str, file: str, revision: str | None) -> str | None:
    if revision:
        pinned = _folder(model) / "snapshots" / revision / file
        return str(pinned) if pinned.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(model, file)
    except ValueError:
        raise DataError(f"{model!r} is neither a file, a folder nor a model's name") from None
    return found if isinstance(found, str) else None


def _not_downloaded(model: str) -> DataError:
    return DataError(f"the model {model} is not downloaded, and sfcw is offline; run once with a connection")
