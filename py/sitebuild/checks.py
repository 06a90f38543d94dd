"""Everything that `build.py test` runs."""

from sitebuild.install import install_browser
from sitebuild.project import NODE_MODULES, VENV_PYTHON, BuildError, run

CHECKS = {
    "ruff check": (VENV_PYTHON, "-m", "ruff", "check", "."),
    "ruff format": (VENV_PYTHON, "-m", "ruff", "format", "--check", "."),
    "Biome": ("node", NODE_MODULES / "@biomejs/biome/bin/biome", "ci", "--error-on-warnings", "."),
    "mypy": (VENV_PYTHON, "-m", "mypy"),
    "tsc": ("node", NODE_MODULES / "typescript/bin/tsc"),
    "pytest": (VENV_PYTHON, "-m", "pytest", "-q", "--numprocesses=2", "--dist=loadfile"),
}


def run_checks() -> None:
    """Run them all, so that one failure does not hide the next."""
    install_browser()
    failed = []
    for name, command in CHECKS.items():
        print(f"== {name}")
        try:
            run(*command)
        except BuildError:
            failed.append(name)
    if failed:
        raise BuildError(f"Failed: {', '.join(failed)}.")
