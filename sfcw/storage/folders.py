"""Where things are kept. SFCW_HOME replaces all of the platform's user folders."""

import os
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent.parent


def downloads_folder() -> Path:
    return _user_folder("data") / "downloads"


def indexes_folder() -> Path:
    return _user_folder("cache") / "indexes"


def replies_folder() -> Path:
    # Replies cost money, so they stay out of the cache folder that systems may empty.
    return _user_folder("data") / "replies"


def settings_file() -> Path:
    return _user_folder("config") / "settings.toml"


def bundled_folder(name: Literal["prompts", "backends", "cache"]) -> Path:
    """A data folder from the top of the checkout, which a wheel carries inside the package."""
    packaged = _PACKAGE / "bundled" / name
    return packaged if packaged.is_dir() else _PACKAGE.parent / name


def _user_folder(kind: Literal["data", "cache", "config"]) -> Path:
    if home := os.environ.get("SFCW_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    folder: Path = getattr(platformdirs.PlatformDirs("sfcw", appauthor=False), f"user_{kind}_path")
    return folder
