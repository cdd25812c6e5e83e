"""What is public says so. `make lint` checks the layers."""

import ast
import importlib
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import get_origin

import pytest

LIBRARY = Path(__file__).parent.parent / "models"
MODULES = sorted(LIBRARY.rglob("*.py"))


def dotted(path):
    return ".".join(path.relative_to(LIBRARY).with_suffix("").parts).removesuffix(".__init__")


@pytest.mark.parametrize("name", [name for name in map(dotted, MODULES) if "._" not in name])
def test_each_public_module_lists_its_names_and_explains_them(name):
    module = importlib.import_module(name)
    for public in module.__all__:
        value = getattr(module, public)
        generated = f"{public}("  # as for a dataclass without a docstring
        if callable(value) and not get_origin(value):  # a type alias can have no docstring
            assert not (value.__doc__ or generated).startswith(generated), public


@cache
def all_nodes(folder):
    trees = (ast.parse(path.read_text("utf-8")) for path in folder.rglob("*.py"))
    return [node for tree in trees for node in ast.walk(tree)]


@cache
def nodes(folder, kind):
    return [node for node in all_nodes(folder) if isinstance(node, kind)]


def is_own(attribute):
    return isinstance(attribute.value, ast.Name) and attribute.value.id in ("self", "cls")


PACKAGES = [path.parent for path in LIBRARY.glob("*/*/__init__.py")]


@pytest.mark.parametrize("package", [*PACKAGES, LIBRARY.parent / "stream"], ids=lambda p: p.name)
def test_no_package_uses_the_private_attributes_of_another(package):
    attributes = [each for each in nodes(package, ast.Attribute) if re.match("_[a-z]", each.attr)]
    own = {each.attr for each in attributes if is_own(each)}
    own |= {each.name for each in nodes(package, ast.FunctionDef)}
    own |= {each.id for each in nodes(package, ast.Name) if isinstance(each.ctx, ast.Store)}
    anothers = {each.attr for each in nodes(LIBRARY, ast.Attribute) if is_own(each)}
    anothers |= {each.name for each in nodes(LIBRARY, ast.FunctionDef)}
    used = {each.attr for each in attributes} - {"_replace"}  # which every named tuple has
    assert (used - own) & anothers == set()


def test_each_class_name_has_one_meaning():
    classes = nodes(LIBRARY, ast.ClassDef) + nodes(LIBRARY.parent / "stream", ast.ClassDef)
    counts = Counter(each.name for each in classes if not each.name.startswith("_"))
    assert [name for name in counts if counts[name] > 1] == []
