"""Finding a model, against a stand-in for the hub's download. `test_transcription.py` converts and runs a real one."""

import os
import time
from types import SimpleNamespace

import pytest

from speechseg import SpeechsegError
from speechseg.audio.whisper_models import model_identity, whisper_folder
from tests.builders import write

pytest.importorskip("faster_whisper", reason="the [whisper] extra is not installed")
BUILD = ["model.bin", "config.json", "tokenizer.json", "vocabulary.txt"]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Each download takes the next of `faults`, which is a file at which the connection drops, or a status."""
    state = SimpleNamespace(asked=[], faults=[])

    def snapshot_download(repository, local_files_only=False, **_):
        folder = tmp_path / "hub" / repository
        if local_files_only and not folder.is_dir():
            raise FileNotFoundError
        if not local_files_only:
            state.asked.append(repository)
            fault = state.faults.pop(0) if state.faults else None
            if isinstance(fault, int):
                error = OSError(f"status {fault}")
                error.response = SimpleNamespace(status_code=fault)
                raise FileNotFoundError(error) from error
            for name in BUILD:
                if name == fault:
                    raise ConnectionError("Connection reset")
                write(folder / name, "")
        return str(folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setenv("SPEECHSEG_CACHE", str(tmp_path / "cache"))
    return state


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("turbo", "/faster-whisper-large-v3-turbo"),
        ("openai/whisper-large-v3-turbo", "/faster-whisper-large-v3-turbo"),
        ("distil-large-v3", "Systran/faster-distil-whisper-large-v3"),
        ("large", "Systran/faster-whisper-large-v3"),
        ("openai/whisper-large", "openai/whisper-large"),
        ("openai/whisper-base", "Systran/faster-whisper-base"),
        ("someone/own-build", "someone/own-build"),
    ],
)
def test_names_are_faster_whispers_and_a_model_on_disk_needs_no_network(hub, name, ending):
    assert whisper_folder(name) == whisper_folder(name)
    assert [repository.endswith(ending) for repository in hub.asked] == [True]


@pytest.mark.parametrize("fault", [*BUILD, 429, 503])
def test_a_network_fault_is_named_and_the_next_run_mends_it(hub, fault):
    hub.faults = [fault]
    with pytest.raises(SpeechsegError, match="could not be downloaded"):
        whisper_folder("tiny")
    assert sorted(os.listdir(whisper_folder("tiny"))) == sorted(BUILD)
    assert set(hub.asked) == {"Systran/faster-whisper-tiny"}


def test_large_is_never_replaced_by_its_first_version(hub):
    hub.faults = [404]
    with pytest.raises(SpeechsegError, match="does not give this model"):
        whisper_folder("large")


@pytest.mark.parametrize(("name", "cure"), [("trubo", "Did you mean 'turbo'"), ("./no/such/folder", "or its folder")])
def test_a_mistyped_name_or_path_is_sent_nowhere(hub, name, cure):
    with pytest.raises(SpeechsegError, match=cure):
        whisper_folder(name)
    assert hub.asked == []


def test_a_folder_is_known_by_its_content(tmp_path):
    first, copy = (write(tmp_path / name / "model.bin", "old") for name in ("a", "b"))
    assert model_identity(str(first.parent)) == model_identity(str(copy.parent))
    # As an archive is unpacked over it, with the same size and date.
    stamp = first.stat().st_mtime_ns
    time.sleep(0.02)
    os.utime(write(first, "new"), ns=(stamp, stamp))
    assert model_identity(str(first.parent)) != model_identity(str(copy.parent))
