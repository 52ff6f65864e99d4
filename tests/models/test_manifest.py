import json
import shutil

import pytest

import speechseg
from speechseg import SpeechsegError
from speechseg.models.manifest import read_manifest
from tests.builders import ROOT, TALK_TEXT, write

VERSION_1 = ROOT / "tests/compatibility/version1/adapted-model"
VERSION_2 = ROOT / "tests/compatibility/version2/adapted-model"


@pytest.fixture
def model(tmp_path):
    """The stored model, with its manifest at the latest version."""
    folder = shutil.copytree(VERSION_1, tmp_path / VERSION_1.name)
    write(folder / "manifest.json", read_manifest(folder).to_json())
    return folder


def test_a_migrated_manifest_gives_the_same_result(model):
    assert json.loads((model / "manifest.json").read_text())["version"] == 3
    assert speechseg.paragraph(text=TALK_TEXT, model=model) == speechseg.paragraph(text=TALK_TEXT, model=VERSION_1)


def without_the_adapter_and_an_input(manifest):
    manifest["fusion"]["adapter"] = None
    manifest["fusion"]["inputs"]["timing"].pop()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(version=99), "version 99.*Upgrade"),
        (lambda manifest: manifest.update(format="another program's"), "'format' is wrong"),
        (lambda manifest: manifest.pop("encoder"), "'encoder' is wrong"),
        (lambda manifest: manifest["fusion"]["inputs"]["text"].append("column:mood"), "no input 'column:mood'"),
        (lambda manifest: manifest["fusion"]["decoding"].update(threshold=7), "threshold' is wrong"),
        (lambda manifest: manifest["fusion"]["adapter"]["weights"].pop("bias"), "for other inputs"),
        (without_the_adapter_and_an_input, "lists 11 timing inputs, and fusion.onnx takes 12"),
    ],
)
def test_a_faulty_manifest_is_refused(change, message, model):
    manifest = json.loads((model / "manifest.json").read_text())
    change(manifest)
    write(model / "manifest.json", manifest)
    with pytest.raises(SpeechsegError, match=rf"manifest\.json: .*{message}"):
        speechseg.paragraph(text=TALK_TEXT, model=model)


def test_an_unknown_name_lists_the_bundled_ones():
    with pytest.raises(SpeechsegError, match="one of: english"):
        speechseg.load("englsh")


@pytest.mark.parametrize(("licence", "is_allowed"), [("CC BY-SA 4.0", True), ("non-commercial use only", False)])
def test_a_manifest_that_does_not_say_allows_commercial_use_by_its_licence(tmp_path, licence, is_allowed):
    stored = json.loads((VERSION_2 / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps({**stored, "licence": licence}))
    assert read_manifest(tmp_path).commercial_use is is_allowed
