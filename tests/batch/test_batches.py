import errno
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from speechseg import SpeechsegError
from speechseg.batch.executors import run_each
from tests.builders import TALK_TEXT, command, write


@pytest.fixture
def archive(tmp_path):
    for number in range(12):
        write(tmp_path / "in" / f"course{number % 2}" / f"talk{number // 2}.txt", f"Lecture {number}. {TALK_TEXT}")
    return tmp_path / "in"


def results(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("course*/*")}


def finished(folder):
    """By name alone: while a run goes on, its scratch files come and go."""
    return sum(not path.name.startswith(".") for path in folder.glob("course*/*"))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.workers
def test_a_bad_file_costs_that_file_alone(cli, archive, tmp_path):
    write(archive / "course0/bad.json", '{"segments": [')
    result = cli("paragraph", archive, "-o", "out", "--jobs", 2)
    assert result.code == 1
    assert "12 done, 0 already done, 1 failed" in result.err
    assert results(tmp_path / "out").keys() == results(archive).keys() - {Path("course0/bad.json")}
    report = json.loads((tmp_path / "out/.speechseg/report.json").read_text())
    assert [entry["name"] for entry in report["recordings"] if entry["status"] == "failed"] == ["course0/bad"]


def test_finished_work_is_skipped_until_something_changes(cli, tmp_path):
    def done(*more):
        return "1 done" in cli("paragraph", "a.txt", "-o", "out", *more).err

    write(tmp_path / "a.txt", TALK_TEXT)
    assert [done(), done(), done("--length", "long"), done("--length", "long"), done()] == [
        True,
        False,
        True,
        False,
        True,
    ]
    write(tmp_path / "out/a.txt", "My own corrections.")
    assert not done()
    assert done("--force")
    write(tmp_path / "a.txt", "Changed.")
    assert done()
    (tmp_path / "out/a.txt").unlink()
    assert done()


def test_results_beside_their_inputs_do_not_become_inputs(cli, tmp_path):
    write(tmp_path / "in/a.json", {"segments": [{"text": TALK_TEXT}]})
    assert "1 done" in cli("paragraph", "in", "-o", "in").err
    assert "1 already done" in cli("paragraph", "in", "-o", "in").err


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_is_finished_by_the_same_command(interruption, cli, archive, tmp_path, tiny_model):
    arguments = ["paragraph", archive, "--model", tiny_model, "--jobs", 2, "-f", "txt,docx,json", "-o"]
    # A shell's background job, and so its children, would ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(
        command(*arguments, tmp_path / "out"), stderr=subprocess.PIPE, text=True, preexec_fn=heed
    )
    wait_for(lambda: finished(tmp_path / "out") > 9)
    process.send_signal(interruption)
    # The pipe closes only when the workers have gone too.
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    time.sleep(1.1)
    assert " 0 already done" not in cli(*arguments, "out").err
    cli(*arguments, "unbroken")
    assert results(tmp_path / "out") == results(tmp_path / "unbroken")


def test_two_runs_share_a_cache(cli, archive, tmp_path, tiny_model):
    arguments = [
        "paragraph",
        archive / "course0",
        "--model",
        tiny_model,
        "--jobs",
        1,
        "--cache",
        tmp_path / "cache",
        "-o",
    ]
    runs = [subprocess.Popen(command(*arguments, tmp_path / name / "course0")) for name in ("one", "other")]
    assert [run.wait(timeout=300) for run in runs] == [0, 0]
    cli("paragraph", archive / "course0", "--jobs", 1, "-o", "alone/course0")
    texts = [
        {path.name: path.read_text() for path in tmp_path.glob(f"{name}/*/*.txt")} for name in ("one", "other", "alone")
    ]
    assert len(texts[0]) == 6
    assert texts[0] == texts[2]
    assert texts[1] == texts[2]


def test_a_full_disk_leaves_no_partial_file(cli, tmp_path, monkeypatch):
    def fill_up(path, content):
        with path.open("wb") as stream:
            stream.write(content[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    write(tmp_path / "a.txt", TALK_TEXT)
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    result = cli("paragraph", "a.txt", "-o", "out")
    assert result.code == 1
    assert "could not be written (No space left" in result.err
    assert [path for path in (tmp_path / "out").rglob("*") if path.is_file()] == []


class Task(NamedTuple):
    name: str


def shout_or_die(task):
    if task.name == "fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return task.name.upper()


@pytest.mark.workers
def test_a_worker_that_dies_costs_its_task_alone():
    first, fault, *rest = run_each(shout_or_die, [Task(name) for name in ("a", "fatal", "b", "c")], jobs=2)
    assert [first, *rest] == ["A", "B", "C"]
    assert isinstance(fault, SpeechsegError)
    assert str(fault).startswith("fatal: its worker died")


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback. Workers, and any other process that must not outlive the test, join `started`."""
    pytest.importorskip("distributed", reason="the [cluster] extra is not installed")
    address_file, started = tmp_path / "scheduler.json", []

    def start(*arguments):
        on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        started.append(subprocess.Popen([sys.executable, "-m", "dask", *arguments, *on_loopback], cwd=tmp_path))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", address_file)
        wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        yield json.loads(address_file.read_text())["address"], start, started
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(cli, cluster, archive, tmp_path, tiny_model):
    address, start, started = cluster
    for _ in range(2):
        start("worker", address, "--nthreads", "1", "--no-nanny")
    arguments = command("paragraph", archive, "-o", tmp_path / "out", "--scheduler", address, "--model", tiny_model)
    started.append(subprocess.Popen(arguments))
    wait_for(lambda: finished(tmp_path / "out") >= 3)
    started[1].kill()
    assert started[-1].wait(timeout=120) == 0
    cli("paragraph", archive, "-o", "local")
    texts = {name: content for name, content in results(tmp_path / "out").items() if name.suffix == ".txt"}
    assert texts == results(tmp_path / "local")


def test_debugging_shows_a_traceback_from_a_cluster(cluster):
    address, start, _ = cluster
    start("worker", address, "--nthreads", "1", "--no-nanny")
    with pytest.raises(ValueError, match="invalid literal"):
        list(run_each(int, ["no number"], None, address))


def test_a_cluster_without_workers_or_that_loses_its_scheduler_says_so(cluster, archive, tmp_path, tiny_model):
    address, _, started = cluster
    arguments = command("paragraph", archive, "-o", tmp_path / "out", "--scheduler", address, "--model", tiny_model)
    started.append(run := subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True))
    assert any(line.startswith("Waiting for a worker") for line in run.stderr)
    started[0].kill()
    assert f"error: {address}: the cluster failed" in run.communicate(timeout=120)[1]
    assert run.returncode == 1


def test_a_fault_outside_the_file_still_names_the_file(cli, talk, tmp_path, monkeypatch):
    talk.with_suffix(".opus").rename(tmp_path / "alone.opus")
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    message = cli("paragraph", "alone.opus", "--asr-model", "one that is not loaded", "-o", "out").err
    assert message.startswith("error: alone.opus: ")
    assert "[asr]" in message
