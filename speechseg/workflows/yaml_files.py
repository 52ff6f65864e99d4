"""Finding and reading the YAML of recipes and pipelines. It is plain data, and never runs code."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from speechseg.errors import SpeechsegError, check_version, suggestion
from speechseg.io.text import read_text

_PACKAGE = Path(__file__).parent.parent


def find_yaml(kind: str, name: str) -> Path:
    """A file of that path, or else the one of that name that ships with speechseg."""
    given = Path(name).expanduser()
    if given.is_file():
        return given
    # In a wheel they lie inside the package, and in a checkout beside it.
    folder = _PACKAGE / kind if (_PACKAGE / kind).is_dir() else _PACKAGE.parent / kind
    shipped = sorted(path.stem for path in folder.glob("*.yaml"))
    if given.parent in (Path(), Path(kind)) and given.stem in shipped:
        return folder / f"{given.stem}.yaml"
    cure = suggestion(given.stem, shipped, f"Check the path, or name one of: {', '.join(shipped)}.")
    raise SpeechsegError(name, "there is no such file", cure)


class _Loader(yaml.SafeLoader):
    """Leaves every scalar but null as text for the schema to convert, so that `out: 010` means what it says."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        if twice := next((key for key in keys if keys.count(key) > 1), None):
            raise yaml.YAMLError(f"the key '{twice}' stands twice")
        return super().construct_mapping(node, deep)


for _tag in ("bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda loader, node: node.value)


def parse_yaml(text: str, subject: object) -> Any:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise SpeechsegError(
            subject, f"its YAML is faulty{where} ({problem})", "Correct it; indent with spaces."
        ) from error


def read_yaml(path: Path, latest_version: int) -> dict[str, Any]:
    values = parse_yaml("\n".join(line.replace("\xa0", " ").rstrip() for line in read_text(path).split("\n")), path)
    if not isinstance(values, dict):
        raise SpeechsegError(path, "it is empty, or not a list of 'key: value' lines", "Start from recipes/ted.yaml.")
    if str(values.get("version")).isdecimal():
        check_version(path, int(values["version"]), latest_version)
    return values
