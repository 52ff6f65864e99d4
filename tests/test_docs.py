import re
import runpy
import shutil

from typer.main import get_command

import speechseg
from speechseg.cli.arguments import app
from speechseg.settings import all_keys
from speechseg.workflows.recipe import Recipe
from tests.builders import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_features_page_is_current():
    assert page("features.md") == runpy.run_path(str(ROOT / "tools/document_features.py"))["page"]()


def test_the_whole_public_surface_is_listed():
    flags = {
        flag for command in get_command(app).commands.values() for option in command.params for flag in option.opts
    }
    assert [
        flag for flag in flags if flag.startswith("--") and not re.search(f"`{flag}[` ]", page("commands.md"))
    ] == []
    assert [key for key in all_keys(Recipe) if not re.search(rf"`{re.escape(key)}[`.]", page("recipes.md"))] == []
    assert [name for name in speechseg.__all__ if f"`{name}" not in page("python.md")] == []


def test_the_python_examples_run(talk, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(talk.parent, "lectures")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL)), {})
    assert "Good evening." in capsys.readouterr().out
    assert (tmp_path / "talk.docx").exists()
