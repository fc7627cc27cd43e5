"""diff and history: what counts as a change, and what does not."""

import pytest
from support import cli

from tiebreak.cli.reporting import diff_and_tell
from tiebreak.harness.stored_run import open_run
from tiebreak.reports.changes import Ledger
from tiebreak.reports.history import history_of
from tiebreak.reports.snapshot import snapshot


def target(record, name="mended.py"):
    return next(each for each in record["targets"] if each["name"] == name)


def told(nights, *steps, name="mended.py"):
    """The kinds of change to one target in each run after the first, from run.json alone."""
    ledger, kinds = Ledger(), []
    for night, change in steps:
        run = open_run(getattr(nights, night))
        change(run.record)
        changes = ledger.add(snapshot(run))
        kinds.append({c.kind for c in changes if c.target.startswith(name)} - {"target"})
    return kinds[1:]


def as_is(record):
    pass


def test_diff_tells_new_fixed_refused_and_changed(nights):
    ended = cli("diff", nights.old, nights.new, env={"FORCE_COLOR": "1"})
    assert ended.returncode == 1
    assert r"onerror=alert(1)>[red]`|\x1b[31m" in ended.stdout and "\x1b[2J" not in ended.stdout
    new, refused, fixed, behaviour = (
        ended.stdout.index(f"{heading} (")
        for heading in ("New", "Now refused", "Fixed", "Behaviour")
    )
    assert f"{nights.ids['broken.py']} broken.py" in ended.stdout[new:refused]
    assert "fickle.py topk of int32" in ended.stdout[refused:fixed]
    assert f"{nights.ids['mended.py']} mended.py" in ended.stdout[fixed:behaviour]
    assert "higher index first, was lower index first (n = 64, 1024)" in ended.stdout[behaviour:]


def test_a_run_beside_itself_is_quiet(nights, capsys):
    assert diff_and_tell(nights.new, nights.new) == 0
    assert capsys.readouterr().out == "No finding or behaviour has changed.\n"


def test_behaviours_do_not_depend_on_the_seed(nights):
    old, new = (snapshot(open_run(folder)).readings for folder in (nights.old, nights.new))
    small = [key for key in old["broken.py"] if key[2] <= 40]
    assert len(small) >= 8
    assert [old["broken.py"][key] for key in small] == [new["broken.py"][key] for key in small]


@pytest.mark.parametrize(
    "untested",
    [
        lambda record: target(record).update(dtypes={"sort": ["float32"]}),
        lambda record: target(record).update(dtypes={"topk": ["int8"]}),
        lambda record: target(record).update(finished=False),
        lambda record: target(record).update(checks=0),
        lambda record: target(record).update(unreduced=1),
        lambda record: target(record).update(verdicts={"pass": 1}),
        lambda record: record["options"].update(max_elements=1),
        lambda record: record["machine"].update(cpu_features=["other"]),
    ],
)
def test_what_was_not_tested_is_not_fixed_and_is_not_new_when_it_returns(nights, untested):
    missing, back = told(nights, ("old", as_is), ("new", untested), ("old", as_is))
    assert missing - {"behaviour"} == {"unconfirmed"}
    assert back <= {"behaviour"}


def test_a_fixed_finding_is_new_when_it_returns(nights):
    fixed, back = told(nights, ("old", as_is), ("new", as_is), ("old", as_is))
    assert (fixed - {"behaviour"}, back - {"behaviour"}) == ({"fixed"}, {"new"})


def test_a_target_that_misses_a_night_loses_nothing(nights):
    def without(record):
        record["targets"].remove(target(record))

    assert told(nights, ("old", as_is), ("new", without), ("old", as_is)) == [set(), set()]


def test_a_release_is_compared_with_the_one_before(nights):
    def renamed(version):
        def rename(record):
            for each in (*record["targets"], *record["findings"]):
                for key in ("name", "target"):
                    if each.get(key) == "mended.py":
                        each[key] = f"mended.py@{version}"

        return rename

    same, fixed = told(nights, ("old", renamed(1)), ("old", renamed(2)), ("new", renamed(3)))
    assert (same, "fixed" in fixed) == (set(), True)


def test_a_finding_that_reaches_another_dtype_has_spread_once(nights):
    def narrow(record):
        for finding in record["findings"]:
            finding["dtypes"] = ["int32"]

    steps = [("old", change) for change in (narrow, as_is, narrow, as_is)]
    assert told(nights, *steps) == [{"spread"}, set(), set()]


def test_what_was_not_observed_is_no_change(nights):
    def unobserved(record):
        for behaviour in target(record, "fickle.py")["behaviours"]:
            behaviour.update(seen=[], unseen="out of time")

    steps = ("old", as_is), ("new", unobserved), ("old", as_is), ("old", unobserved), ("new", as_is)
    assert told(nights, *steps, name="fickle.py") == [set(), set(), set(), {"behaviour"}]


def test_history_needs_only_the_record_of_an_older_run_and_counts_a_copy_once(
    nights, edited, tmp_path
):
    older = edited(nights.old, whole=False)
    (copy := tmp_path / "copy").mkdir()
    (copy / "run.json").write_bytes((nights.new / "run.json").read_bytes())
    history = history_of([nights.new, copy, older])
    assert (len(history.runs), history.latest.run.folder) == (2, nights.new)
    assert {"new", "fixed", "behaviour"} <= {change.kind for change in history.changes}
