import tomllib
from pathlib import Path

import pytest
from support import ROOT, WRONG, cli, record, write_kernel

from tiebreak.harness.baseline.file import Baseline, read_baseline

DTYPES = {"dtypes": ["float16", "float32", "int32"]}
SMALL = ("--cases", 1200, "--max-elements", 2048, "--jobs", 1)


def fault(when):
    return f"if {when}:\n    {WRONG}"


ACCEPTED = fault("n >= 100 and x.dtype == np.float16")


def run(body, out, *options, contract=DTYPES, seed=2):
    kernel = write_kernel(".", body, contract)
    return cli("run", "-t", kernel, *SMALL, "--seed", seed, "--out", out, *options)


def against(body, out="next", **options):
    return run(body, out, "--baseline", "known.toml", **options)


def entries():
    return tomllib.loads(Path("known.toml").read_text())["finding"]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write_kernel(folder, ACCEPTED, DTYPES)
    assert (
        cli("run", "-t", "kernel.py", *SMALL, "--seed", 1, "--out", "run", cwd=folder).returncode
        == 1
    )
    done = cli("accept", "run", "--baseline", "known.toml", "--reason", "slow path", cwd=folder)
    assert done.returncode == 0 and "1 finding added" in done.stdout
    return folder


@pytest.fixture(autouse=True)
def known(first):
    Path("known.toml").write_text((first / "known.toml").read_text())
    return Path("known.toml")


def test_a_known_finding_is_quiet_and_is_replayed_even_by_one_case():
    (entry,) = entries()
    assert entry["dtypes"] == ["float16"] and "axis length >= 100" in entry["when"]
    assert against(ACCEPTED).returncode == 0
    ended = run(ACCEPTED, "tiny", "--baseline", "known.toml", "--cases", 1)
    (finding,) = record("tiny")["findings"]
    assert (ended.returncode, finding["status"], finding["reason"]) == (0, "known", "slow path")
    assert cli("repro", entry["id"], "--run", "tiny", "-t", "kernel.py").returncode == 1


def test_an_unrelated_edit_is_quiet():
    assert against(ACCEPTED + "\n# tidied", seed=3).returncode == 0


@pytest.mark.parametrize(
    ("when", "said"),
    [
        ("n >= 60 and x.dtype == np.float16", "axis length >= 60"),
        ("n >= 99 and x.dtype == np.float16", "axis length >= 99"),
        ("n >= 100 and x.dtype != np.int32", "now also in float32"),
        ("n >= 100", "now also in int32, float32"),
    ],
)
def test_a_spread_is_news_until_it_is_accepted(when, said):
    ended = against(fault(when))
    (finding,) = record("next")["findings"]
    assert (ended.returncode, finding["status"]) == (1, "spread") and said in ended.stdout
    assert "1 updated" in cli("accept", "next", "--baseline", "known.toml").stdout
    assert [entry["reason"] for entry in entries()] == ["slow path"]
    assert against(fault(when), "after", seed=4).returncode == 0


def test_a_spread_shows_when_only_code_elsewhere_has_changed(tmp_path, monkeypatch):
    body = fault("n >= int(os.environ['FROM'])")
    monkeypatch.setenv("FROM", "100")
    run(body, "one")
    cli("accept", "one", "--baseline", "known.toml")
    monkeypatch.setenv("FROM", "90")
    assert against(body).returncode == 1
    assert {finding["status"] for finding in record("next")["findings"]} == {"spread"}


def test_a_fault_that_has_narrowed_is_quiet():
    assert against(fault("n >= 150 and x.dtype == np.float16")).returncode == 0
    assert [finding["status"] for finding in record("next")["findings"]] == ["known"]


def test_fail_fast_passes_over_known_findings_and_stops_at_a_new_one():
    body = ACCEPTED + "\nif k == 3 and x.dtype == np.int32:\n    raise KeyError(k)"
    ended = run(body, "next", "--baseline", "known.toml", "--fail-fast")
    statuses = {each["rule"]: each["status"] for each in record("next")["findings"]}
    assert ended.returncode == 1 and statuses == {"selection": "known", "raises": "new"}
    assert record("next")["ending"] == "fail-fast"


def test_a_fix_is_told_and_its_return_is_news(known):
    known.write_text(
        known.read_text().replace("[[finding]]", "# see the wiki\n[[finding]]  # ours")
    )
    ended = against("")
    assert ended.returncode == 0 and f"Fixed: {entries()[0]['id']}" in ended.stdout
    assert "1 marked fixed" in cli("accept", "next", "--baseline", known).stdout
    assert "# see the wiki\n[[finding]]  # ours" in known.read_text()
    ended = against(ACCEPTED, "back")
    assert ended.returncode == 1 and "it is back" in ended.stdout
    cli("accept", "back", "--baseline", known)
    assert "fixed" not in entries()[0]


def test_a_finding_outside_the_options_is_not_called_fixed():
    assert run("", "next", "--baseline", "known.toml", "--dtype", "int32").returncode == 0
    assert record("next")["baseline"] == {"fixed": [], "unconfirmed": [], "refused": []}


@pytest.mark.parametrize(
    "when", ["x.dtype == np.int32", "k > 64", "x.dtype == np.float32 and n > 500"]
)
def test_a_new_refusal_is_news_until_it_is_accepted(when):
    body = f"if {when}:\n    raise NotImplementedError('later')\n{ACCEPTED}"
    if when == "k > 64":
        body = body.replace("k > 64", "k > 64 and n < 100 or k > 1000")
    ended = against(body)
    assert ended.returncode == 1 and "newly refused" in ended.stdout and "later" in ended.stdout
    cli("accept", "next", "--baseline", "known.toml")
    assert against(body, "after", seed=5).returncode == 0


def test_a_narrowed_contract_is_a_new_refusal():
    ended = against(ACCEPTED, contract={"dtypes": ["float16", "float32"]})
    assert ended.returncode == 1 and "contract no longer takes it" in ended.stdout
    assert {each["dtype"] for each in record("next")["baseline"]["refused"]} == {"int32"}


def test_a_crash_and_a_flaky_fault_can_be_accepted():
    body = """
    if k == 5 and x.dtype == np.int32:
        os.kill(os.getpid(), signal.SIGSEGV)
    if x.dtype == np.float32 and n > 1 and k and os.urandom(1)[0] < 64:
        indices = best(x, k, axis, not largest)
    """
    Path("known.toml").unlink()
    run(body, "one")
    assert {each["nature"] for each in record("one")["findings"]} == {"steady", "flaky"}
    cli("accept", "one", "--baseline", "known.toml")
    assert against(body, seed=6).returncode == 0


def test_accepting_twice_changes_nothing_and_keeps_windows_line_ends(first, known):
    known.write_bytes(b"\xef\xbb\xbf" + known.read_bytes().replace(b"\n", b"\r\n"))
    before = known.read_bytes()
    assert "0 findings added, 0 updated" in cli("accept", first / "run", "--baseline", known).stdout
    assert known.read_bytes() == before[3:]


def test_an_entry_written_by_hand_needs_only_an_id(known):
    known.write_text(f'[[finding]]\nid = "{entries()[0]["id"]}"\n')
    assert against(ACCEPTED).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("reason =", "reson =", "Did you mean 'reason'?"),
        ("[[finding]]", "[[findings]]", "Did you mean 'finding'?"),
        ('["float16"]', '["flaot16"]', "Did you mean 'float16'?"),
        ('["float16"]', "16", "dtypes should be a valid list"),
        ('replay = "/Td6', 'replay = "/Tx6', "replay is damaged"),
        ("format = 1", "format = 2", "Upgrade"),
        ("format = 1", "<<<<<<< HEAD", "not valid TOML"),
    ],
)
def test_a_bad_baseline_is_refused_and_left_alone(first, known, old, new, said):
    known.write_text(text := known.read_text().replace(old, new))
    ended = cli("accept", first / "run", "--baseline", known)
    assert ended.returncode == 2 and said in ended.stderr and "known.toml" in ended.stderr
    assert known.read_text() == text


def test_a_missing_baseline_is_refused_before_anything_runs():
    ended = run("", "next", "--baseline", "typo.toml")
    assert ended.returncode == 2 and "tiebreak accept" in ended.stderr and not Path("next").exists()


@pytest.mark.parametrize("instead", ["NotImplementedError", "KeyError"])
def test_a_fault_that_is_only_hidden_is_not_called_fixed(instead):
    ended = against(f"if n >= 100 and x.dtype == np.float16:\n    raise {instead}")
    assert f"Not reproduced: {entries()[0]['id']}" in ended.stdout and "Fixed" not in ended.stdout
    assert "0 marked fixed" in cli("accept", "next", "--baseline", "known.toml").stdout


@pytest.mark.parametrize("options", [(), ("--baseline", "known.toml")])
def test_accepting_a_smaller_run_keeps_the_larger_sampled_calls(options):
    run(ACCEPTED, "small", "--max-elements", 64, *options)
    cli("accept", "small", "--baseline", "known.toml")
    ended = against(
        f"if n > 500 and x.dtype == np.int32:\n    raise NotImplementedError\n{ACCEPTED}"
    )
    assert ended.returncode == 1 and "newly refused" in ended.stdout


def test_a_sample_carries_over_to_another_release():
    baseline = Baseline(answered={"jax@0.9": [{"a": 1}], "jax:jit": [{"b": 2}]})
    assert (
        baseline.answered_by("jax@1.0", "jax") == baseline.answered_by("jax", "jax") == [{"a": 1}]
    )
    assert baseline.answered_by("torch", "torch") == []


def test_comments_among_the_dtypes_are_kept(known):
    known.write_text(known.read_text().replace('["float16"]', '[\n  "float16",  # slow path\n]'))
    against(fault("n >= 100 and x.dtype != np.int32"))
    cli("accept", "next", "--baseline", known)
    assert entries()[0]["dtypes"] == ["float16", "float32"] and "# slow path" in known.read_text()


def test_accepting_an_incomplete_run_says_what_it_lacks():
    run(ACCEPTED, "short", "--fail-fast")
    told = cli("accept", "short", "--baseline", "new.toml").stdout
    assert "incomplete" in told and "no sample of the calls that kernel.py" in told


def test_a_reason_that_is_not_text_is_refused(first):
    ended = cli("accept", first / "run", "--baseline", "new.toml", "--reason", "caf\udce9")
    assert ended.returncode == 2 and "--reason is not UTF-8" in ended.stderr
    assert not list(Path().glob("*new.toml*"))


def test_accepting_a_run_of_some_dtypes_keeps_the_others():
    run(fault("n >= 100"), "all")
    cli("accept", "all", "--baseline", "wide.toml")
    run(fault("n >= 100") + "\n# tidied", "some", "--dtype", "int32")
    cli("accept", "some", "--baseline", "wide.toml")
    assert run(fault("n >= 100") + "\n# tidied", "next", "--baseline", "wide.toml").returncode == 0


def test_the_repository_s_baseline_opens_and_each_entry_names_a_confirmed_fault():
    entries = read_baseline(ROOT / "baseline.toml").entries.values()
    page = (ROOT / "docs/faults.md").read_text()
    assert entries and [e.id for e in entries if f"### {e.reason}\n" not in page] == []
