import json
import shutil
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, python, record

from tiebreak.harness.plan import blocks, without
from tiebreak.suites.profiles import BANDS


def serials(source):
    return [b.number * b.band.block_size + at for b in source for at in range(b.start, b.stop)]


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(BANDS), st.integers(0, 4000), st.integers(1, 9), st.sets(st.integers(0, 600))
)
def test_shards_and_remainders_cover_each_case_once(band, quota, count, done):
    shards = [serials(blocks(band, quota, (which + 1, count))) for which in range(count)]
    assert sorted(serial for shard in shards for serial in shard) == list(range(quota))
    rest = serials(without(blocks(band, quota), np.array(sorted(done), int)))
    assert rest == [serial for serial in range(quota) if serial not in done]


def test_endless_shards_take_turns():
    numbers = [b.number for i in (1, 2, 3) for b in islice(blocks(BANDS[1], None, (i, 3)), 4)]
    assert sorted(numbers) == list(range(12))


@pytest.fixture(scope="module")
def shards(plan, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("shard") for _ in range(3)]
    for number, folder in enumerate(folders, 1):
        cli("run", *plan.options, "--shard", f"{number}/3", "--out", folder)
    return folders


def test_merged_shards_equal_one_process(plan, shards):
    assert cli("merge", *reversed(shards), "--out", "merged").returncode == 1
    assert plan.outcome("merged") == plan.whole
    merged = record("merged")
    assert all(sum(target["planned"].values()) == 2500 for target in merged["targets"])
    found = next(each for each in merged["findings"] if each["target"] == "kernel.py")
    assert python(Path("merged", found["script"]), plan.kernel).returncode == 1
    assert cli("repro", found["id"], "--run", "merged", "-t", plan.kernel).returncode == 1


def test_merged_shards_keep_their_standing_against_a_baseline(plan, shards):
    cli("merge", *shards, "--out", "merged")
    cli("accept", "merged", "--baseline", "known.toml")
    for number in (1, 2):
        options = ("--shard", f"{number}/2", "--baseline", "known.toml", "--cases", 300)
        assert cli("run", *plan.options, *options, "--out", number).returncode == 0
    assert cli("merge", 1, 2, "--out", "quiet").returncode == 0
    assert sorted(each["id"] for each in record("quiet")["findings"]) == plan.whole["ids"]


def refusal(*arguments):
    ended = cli("merge", *arguments, "--out", "merged")
    assert ended.returncode == 2 and not Path("merged").exists()
    return ended.stderr


def altered(folder, **changes):
    shutil.copytree(folder, "copy")
    Path("copy/run.json").write_text(json.dumps(record("copy") | changes))
    return "copy"


def test_missing_and_repeated_shards_are_named(shards):
    assert "shards 1/3, 3/3 are missing" in refusal(shards[1])
    assert "shard 2/3 is repeated" in refusal(*shards, shards[1])
    ended = cli("merge", *shards[:2], "--partial", "--out", "merged")
    assert ended.returncode == 2 and "shard 3/3 is missing" in ended.stderr
    assert not record("merged")["complete"] and record("merged")["findings"]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"seed": 4}, "the seed is 3 in one and 4 in the other"),
        ({"plan": "0"}, "digest"),
        ({"baseline_digest": "0"}, "the baseline's digest is absent in one"),
        ({"shard": None}, "is not a shard"),
        ({"complete": False, "ending": "interrupted"}, "shard 3/3 is incomplete"),
        ({"format": 2}, "copy/run.json has format 2"),
        ({"targets": [{"name": "numpy"}]}, "copy/run.json is damaged"),
    ],
)
def test_a_shard_that_does_not_belong_is_refused(shards, changes, said):
    assert said in refusal(*shards[:2], altered(shards[2], **changes))


def test_results_that_have_lost_rows_are_refused(shards):
    results = Path(altered(shards[2]), "results.parquet")
    pq.write_table(pq.read_table(results).slice(5), results)
    assert "copy/results.parquet is damaged" in refusal(*shards[:2], "copy")


def test_damaged_results_leave_no_half_merged_run(shards):
    results = Path(altered(shards[2]), "results.parquet")
    results.write_bytes(results.read_bytes()[:-20])
    assert "copy/results.parquet is missing or damaged" in refusal(*shards[:2], "copy")


@pytest.mark.parametrize(
    ("options", "said"),
    [(("0/2", "--seed", 1), "I from 1 to N"), (("2", "--seed", 1), "I/N"), (("1/2",), "--seed")],
)
def test_a_bad_shard_option_is_refused(options, said):
    ended = cli("run", "-t", "numpy", "--shard", *options)
    assert ended.returncode == 2 and said in ended.stderr
