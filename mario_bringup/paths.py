"""Where the package's own files are: in the checkout, or under the prefix that pip or colcon installed them to."""

from pathlib import Path

PACKAGE = "infinite_mario"


def _installed(kind: str) -> Path:
    here = Path(__file__).absolute()
    return next(folder for prefix in here.parents if (folder := prefix / kind / PACKAGE).is_dir())


def _checkout() -> Path | None:
    root = Path(__file__).resolve().parent.parent
    return root if (root / "package.xml").exists() else None


def config_folder() -> Path:
    return (_checkout() or _installed("share")) / "config"


def executables_folder() -> Path:
    return root / "scripts" if (root := _checkout()) else _installed("lib")
