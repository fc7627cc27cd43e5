"""The benchmark's own logic, on the host's stand-in and torch's CPU ops. Nothing is timed."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
from gpu.host.arrays import resident


@pytest.fixture
def torch(require):
    require("torch")
    import torch

    return torch


@pytest.fixture
def rig(torch):
    def on_residents(function):
        return lambda x, *more, **options: resident(function(np.asarray(x), *more, **options))

    def seconds(call):
        call()
        return 1.0

    names = ("asarray", "sort", "argsort", "argpartition", "argmin", "take_along_axis")
    xp = SimpleNamespace(**{name: on_residents(getattr(np, name)) for name in names})
    xp.array_equal = np.array_equal
    facts = {"title": "Host", "torch_device": "cpu", "copy_bandwidth": lambda: 1e9}
    return SimpleNamespace(xp=xp, torch=torch, seconds=seconds, **facts)


def test_every_case_is_checked_and_stored(benchmarks, host, tuned, rig, tmp_path):
    gpu = host()
    met = benchmarks("gpu_speed").measure(rig, [(2, 40)], tmp_path / "speed.csv")
    rows = list(csv.DictReader((tmp_path / "speed.csv").read_text().splitlines()))
    assert len(rows) == 5 * 3 * 2 and gpu.launched
    assert not met  # Level with the peers is not twice as fast.


def test_a_peer_that_refuses_is_named(benchmarks, host, tuned, rig, tmp_path, capsys):
    def refuse(_):
        raise NotImplementedError("no such sort")

    host()
    rig.xp.sort = refuse
    benchmarks("gpu_speed").measure(rig, [(1, 9)], tmp_path / "speed.csv")
    assert "Not timed: cupy.sort on 1x9 bfloat16. NotImplementedError" in capsys.readouterr().out


def test_a_wrong_answer_is_not_timed(benchmarks, host, tuned, rig, tmp_path):
    host(edit=lambda source: source.replace("wide[slot] = index", "wide[slot] = index ^ 1"))
    with pytest.raises(SystemExit, match="The tuned path's answer is not the CPU's"):
        benchmarks("gpu_speed").measure(rig, [(2, 40)], tmp_path / "speed.csv")


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize(("op", "k"), [("topk", 1), ("topk", 9), ("sort", 50), ("argsort", 50)])
def test_every_peer_does_the_same_job(benchmarks, torch, op, k, rows):
    peers, x = benchmarks("gpu_peers"), np.random.default_rng(0).random((rows, 50))
    due = benchmarks("gpu_speed").ours(op, x, k)
    ways = [peers.cupy_ways(np, op, x, k), peers.torch_ways(torch, op, torch.from_numpy(x), k)]
    for name, way in (ways[0] | ways[1]).items():
        found = way() if op == "topk" else [way()]
        assert len(found) == len(due) and all(map(np.array_equal, found, due)), name


@pytest.mark.parametrize(
    ("topk", "sort", "met"),
    [((1, 5), 1, True), ((1, 3), 1, False), ((0.7, 9), 1, False), ((1, 5), 0.9, False)],
)
def test_the_goals(benchmarks, topk, sort, met):
    goals = benchmarks("gpu_goals")
    gains = [*(("topk", gain) for gain in topk), ("sort", sort), ("argsort", 1)]
    timings = [goals.Timing(op, "1x9", 1, "", "", 9, 1, gain, "", 0.5) for op, gain in gains]
    assert goals.judge(timings)[1] == met
