"""The library takes text and time in and gives values out, whatever the service does."""

import ast
import importlib
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parent.parent / "models"
MODULES = sorted(LIBRARY.rglob("*.py"))
SERVICE_ONLY = {"wordtide_stream", "kafka", "starlette", "uvicorn", "prometheus_client", "click"}
SERVICE_ONLY |= {"time", "socket", "sqlite3"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


def dotted(path):
    return ".".join(path.relative_to(LIBRARY).with_suffix("").parts).removesuffix(".__init__")


def test_the_library_imports_neither_the_service_nor_the_clock():
    found = {(dotted(path), name.split(".")[0]) for path in MODULES for name in imports(path)}
    assert ("wordtide.state", "numpy") in found
    assert not {(module, name) for module, name in found if name in SERVICE_ONLY}


@pytest.mark.parametrize("name", [name for name in map(dotted, MODULES) if "._" not in name])
def test_each_public_module_lists_its_names_and_explains_them(name):
    module = importlib.import_module(name)
    for public in module.__all__:
        value = getattr(module, public)
        generated = f"{public}("  # as for a dataclass without a docstring
        assert not callable(value) or not (value.__doc__ or generated).startswith(generated), public
