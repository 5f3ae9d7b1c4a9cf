import sys
import tomllib

import pytest

from lowres_ner.plugin import registry


def forget_plugins():
    registry.manager.cache_clear()
    registry.broken.clear()
    for kind in registry.ALL:
        kind._claims = None


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a package's entry points visible as pip would, until the test ends."""
    modules = []

    def install(folder):
        project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        entries = project["entry-points"]["lowres_ner"]
        info = tmp_path / "site" / f"{project['name'].replace('-', '_')}-0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 0\n")
        lines = [f"{name} = {module}" for name, module in entries.items()]
        (info / "entry_points.txt").write_text("\n".join(["[lowres_ner]", *lines]))
        modules.extend(entries.values())
        monkeypatch.syspath_prepend(folder)
        monkeypatch.syspath_prepend(info.parent)
        forget_plugins()

    yield install
    for module in modules:
        sys.modules.pop(module, None)
    forget_plugins()
