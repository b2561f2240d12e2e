"""One name means one thing: no two classes or type aliases in the package share a name."""

import ast
from collections import defaultdict
from pathlib import Path

import pbem


def type_names(source):
    """A module's classes, and the aliases among its assignments: those named in CamelCase."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.ClassDef(name=name):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if name.lstrip("_")[:1].isupper() and not name.isupper():
                    yield name


def test_classes_and_aliases_count_and_constants_do_not():
    source = "class A: ...\nSeat = str\n_Row: TypeAlias = int\nMOST = 3\nT = TypeVar('T')\nlog = 1"
    assert list(type_names(source)) == ["A", "Seat", "_Row"]


def test_no_type_name_is_defined_twice():
    package, places = Path(pbem.__file__).parent, defaultdict(list)
    for path in sorted(package.rglob("*.py")):
        for name in type_names(path.read_text(encoding="utf-8")):
            places[name].append(str(path.relative_to(package)))
    repeated = {name: paths for name, paths in places.items() if len(paths) > 1}
    assert repeated == {}
