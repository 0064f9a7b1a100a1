"""Models on the Hugging Face Hub."""

import logging
from pathlib import Path

from sfcw.errors import DataError


def model_file(model: str, file: str, revision: str | None, *, offline: bool) -> str:
    """One file of a model, from its folder, the hub's cache or the hub."""
    if Path(model).is_dir():
        return str(Path(model, file))
    if cached := _cached(model, file, revision):
        return cached
    if offline:
        raise _not_downloaded(model)
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return hf_hub_download(model, file, revision=revision)
    except Exception as error:  # the hub's failures share no base class with its HTTP client's
        raise DataError(
            f"cannot fetch the model {model} ({type(error).__name__}); check its name and the connection"
        ) from None


def model_location(model: str, *, offline: bool) -> str:
    """What to give a library that downloads for itself. Offline, a folder: given a name, the hub still connects."""
    if not offline or Path(model).is_dir():
        return model
    if cached := _cached(model, "config.json", None):
        return str(Path(cached).parent)
    raise _not_downloaded(model)


def _cached(model: str, file: str, revision: str | None) -> str | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's layout is documented, and importing the hub's own look-up is a fifth of the time that one word takes.
    if revision:
        pinned = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots", revision, file)
        return str(pinned) if pinned.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(model, file)
    except ValueError:
        raise DataError(f"{model!r} is neither a file, a folder nor a model's name") from None
    return found if isinstance(found, str) else None


def _not_downloaded(model: str) -> DataError:
    return DataError(f"the model {model} is not downloaded, and sfcw is offline; run once with a connection")
