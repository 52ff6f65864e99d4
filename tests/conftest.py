import os
import pickle
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from speechseg.cli import main
from speechseg.models import registry
from speechseg.models.manifest import read_manifest
from tests.builders import ROOT, TALK
from tests.corpora import write_corpus
from tests.llm_stub import KEY, serving

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
REAL_DEFAULTS = registry.DEFAULTS


@pytest.fixture(autouse=True)
def faults_show_their_traceback(monkeypatch):
    monkeypatch.setenv("SPEECHSEG_DEBUG", "1")


@pytest.fixture(scope="session", autouse=True)
def user_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPEECHSEG_CACHE", str(folder := tmp_path_factory.mktemp("user cache")))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def tiny_model(tmp_path_factory):
    """The default for English. It was fitted on the synthetic sample, and takes the bundled tagger."""
    stored = ROOT / "tests/compatibility/version1/adapted-model"
    folder = shutil.copytree(stored, tmp_path_factory.mktemp("models") / "tiny")
    manifest = read_manifest(folder).model_copy(update={"commercial_use": True, "pitch_tracker": "fast"})
    (folder / "manifest.json").write_text(manifest.to_json())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "DEFAULTS", [folder, registry.BUNDLED["open"]])
        yield folder


@pytest.fixture(autouse=True)
def bundled_model_where_marked(request, monkeypatch):
    if request.node.get_closest_marker("bundled"):
        monkeypatch.setattr(registry, "DEFAULTS", REAL_DEFAULTS)


@pytest.fixture(autouse=True)
def workers_where_marked(request, monkeypatch):
    """A worker takes a second to start. Elsewhere its tasks run here, though they still travel as pickles."""

    def sent(value):
        return pickle.loads(pickle.dumps(value))

    def run_here(function, tasks, count, if_died):
        return (sent(sent(function)(sent(task))) for task in tasks)

    if not request.node.get_closest_marker("workers"):
        monkeypatch.setattr("speechseg.batch.executors.map_in_processes", run_here)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SPEECHSEG_DATA", "no such folder"))
    if not folder.is_dir():
        pytest.skip("SPEECHSEG_DATA does not name the folder of public corpora")
    return folder.resolve()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def without_stanza_models(monkeypatch, tmp_path):
    """Whatever this computer has in Stanza's own folder."""
    if find_spec("stanza"):
        monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path / "no models"))


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as stub:
        yield stub


@pytest.fixture
def talk(tmp_path):
    """The sample's three files, as talks/talk.*"""
    folder = tmp_path / "talks"
    folder.mkdir()
    for suffix in (".txt", ".TextGrid", ".opus"):
        shutil.copy(TALK.with_suffix(suffix), folder / f"talk{suffix}")
    return folder / "talk.txt"


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    """Run the command line in this process, from a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["speechseg", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=out, err=err)

    return run
