"""What PyInstaller needs in order to freeze a game. It finds the hooks here through an entry point."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def hook_folders() -> list[str]:
    return [str(PACKAGE / "freezing")]
