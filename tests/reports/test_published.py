"""What is in the files of a site, and what becomes of the folder that it is built into."""

import csv
import json
import re
import shutil
import socket
from html.parser import HTMLParser
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import cli, record

from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.text import scrub
from tiebreak.reports.exports.markdown import code
from tiebreak.reports.output import MANIFEST, write_site
from tiebreak.reports.public import is_web, slug
from tiebreak.reports.tables import load

MARKDOWN = MarkdownIt("commonmark").enable("table")


def files(site):
    return [path for path in site.rglob("*") if path.is_file()]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]


def test_every_link_leads_somewhere(nights):
    pages = {path: Page(path) for path in nights.site.rglob("*.html")}
    for path, page in pages.items():
        assert len(set(page.ids)) == len(page.ids), path
        for link in {urlsplit(link) for link in page.links if not link.startswith("https://")}:
            goal = (path.parent / link.path).resolve() if link.path else path
            assert goal.is_file() and goal.is_relative_to(nights.site), (path, link)
            assert not link.fragment or link.fragment in pages[goal].ids, (path, link)
    assert len(pages) > 35


def test_nothing_published_holds_a_trace_of_the_machine_or_a_control_character(nights):
    traces = [re.escape(nights.home.name), nights.secret[:9], "kernels-new"]
    traces += [rf"\b{re.escape(socket.gethostname())}\b", "[\0-\t\v-\x1f\x7f\u202e]"]
    for path in files(nights.site):
        assert re.fullmatch(r"[\w./-]+", path.relative_to(nights.site).as_posix(), re.ASCII)
        if path.suffix != ".npz":
            assert not re.search("|".join(traces), path.read_text()), path


def test_an_interrupted_run_says_so_without_naming_its_folder(nights, edited, build, tmp_path):
    site = build(edited(nights.new, lambda r: r.update(complete=False, ending="interrupted")))
    for name in ("index.html", "summary.md", "junit.xml"):
        assert "interrupted" in (site / name).read_text()
    assert not any(tmp_path.name.encode() in path.read_bytes() for path in files(site))
    assert "not fully tested" in (site / "badges/targets/mended.py.svg").read_text()


def test_no_csv_cell_is_a_formula(nights):
    for name in ("matrix", "findings", "behaviours", "differences", "history"):
        with open(nights.site / f"{name}.csv", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(cell.startswith("'=1+1<img") for cell in cells), name
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))], name


def test_junit_fails_on_each_finding(nights):
    root = ElementTree.parse(nights.site / "junit.xml").getroot()
    failed = {case.get("name").split()[-1] for case in root.findall(".//testcase[failure]")}
    assert failed == {finding["id"] for finding in record(nights.new)["findings"]}
    assert int(root.get("failures")) == len(failed)
    assert any("<script>alert(2)</script> ]]>" in each.text for each in root.iter("failure"))
    assert list(root.find("testsuite[@name='mended.py']/testcase[@name='topk']")) == []


def test_badges_are_plain_svg(nights):
    said = {}
    for path in nights.site.glob("badges/**/*.svg"):
        svg = ElementTree.parse(path).getroot()
        assert {each.tag.partition("}")[2] for each in svg} == {"title", "rect", "text"}
        said[path.stem] = svg[0].text
    assert said["mended.py"] == "mended.py: no findings"
    assert re.fullmatch(r"broken.py: \d findings?", said["broken.py"])
    assert "<img src=x" in said[slug(nights.hostile)]


def test_the_job_summary_renders_hostile_text_as_text(nights):
    html = MARKDOWN.render((nights.site / "summary.md").read_text())
    assert "&lt;script&gt;alert(2)" in html
    assert not re.search("<(script|img|a|b|i)[ >]", html)
    assert {row.count("<td") for row in html.split("<tr>")[2:]} == {5}


@pytest.mark.parametrize("text", ["`", "a``b`", "` <b>", "\\", "a\n\n# b", "**x** @me :smile:"])
def test_a_code_span_holds_anything(text):
    (token,) = MARKDOWN.parseInline(code(text))[0].children
    assert (token.type, token.content) == ("code_inline", " ".join(text.split()))


def test_against_a_baseline_only_news_leads_and_fails(nights, edited, build):
    def known(record):
        gone = {"id": "abc123", "target": "mended.py", "op": "topk", "summary": "was wrong"}
        record["baseline"] = {"fixed": [gone], "unconfirmed": [], "refused": []}
        for finding in record["findings"]:
            finding.update(status="known", reason="<u>upstream", link="javascript:alert(4)")

    def with_news(record):
        known(record)
        record["findings"][0].update(status="spread", news="now also in int8")
        refusal = {"op": "topk", "dtype": "int32", "call": "topk(x, k=1)", "why": "no"}
        record["baseline"]["refused"] = [refusal | {"target": "fickle.py"}]

    for change, headline, failures in (
        (known, "Nothing new", "0"),
        (with_news, "1 spread, 1 call now refused", "2"),
    ):
        site = build(edited(nights.new, change, name=failures))
        summary = (site / "summary.md").read_text()
        assert summary.startswith(f"## tiebreak: {headline}\n") and "abc123" in summary
        assert ("### Findings" in summary) == (failures != "0")
        assert ElementTree.parse(site / "junit.xml").getroot().get("failures") == failures
    page = (site / f"findings/broken.py/{nights.ids['broken.py']}.html").read_text()
    assert "&lt;u&gt;upstream" in page and 'href="javascript' not in page


def test_names_become_distinct_and_harmless_file_names():
    names = [
        "a:b",
        "a-b",
        "a b",
        "A:B",
        "a@1",
        "a-at-1",
        "..",
        "../a",
        "a/b",
        "",
        "\udcff",
        "a" * 999,
    ]
    assert len({slug(name).lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"\w[\w.-]{0,60}", slug(name), re.ASCII) for name in names)
    assert slug("torch:compile@2.4.0") == "torch-compile-at-2.4.0"
    assert is_web("https://numpy.org/a.html#b")
    assert not any(
        map(is_web, ["javascript:1", "data:,a", "//a.b", "https://u:p@a.b", "http://a\n"])
    )


def test_the_tables_agree_with_the_record(nights):
    tables = load(nights.new)
    checks = tables.cells.groupby("target")["checks"].sum()
    assert checks.to_dict() == {t["name"]: t["checks"] for t in tables.run.targets}
    states = tables.cells["state"]
    assert states["fickle.py", "topk", "int32"] == "refused"
    assert states["broken.py", "topk", "int32"] == "fails"
    assert states["mended.py", "topk", "int32"] == "passes"
    assert states["numpy", "topk", "int32"] == "absent"
    judged = tables.results[tables.results["check"]].drop_duplicates(["target", "case"])
    a, b = (judged[judged["target"] == name] for name in ("mended.py", "fickle.py"))
    both = a.merge(b, on="case")
    row = tables.differences.set_index(["a", "b"]).loc["mended.py", "fickle.py"].squeeze()
    assert row["shared"] == len(both)
    assert row["differ"] == (both["answer_x"] != both["answer_y"]).sum() > 0


def test_a_rebuild_replaces_its_own_files_and_no_other(nights, build, tmp_path):
    site = shutil.copytree(nights.site, tmp_path / "site")
    mine = [site / "CNAME", site / "targets/mine.html", site / "targets/numpy.html"]
    for path in mine:
        path.write_text("mine")
    build(nights.old)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    fresh = build(nights.old, out=tmp_path / "fresh")
    kept = {path.relative_to(site) for path in files(site) if path not in mine}
    assert kept == {path.relative_to(fresh) for path in files(fresh)}
    assert all((site / path).read_bytes() == (fresh / path).read_bytes() for path in kept)


@pytest.mark.parametrize("obstacle", ["file", "folder", "link", "linked folder", "manifest"])
def test_what_is_in_the_way_stops_the_build_before_it_writes(tmp_path, obstacle):
    out, outside = tmp_path / "out", tmp_path / "outside"
    for folder in (out, outside):
        folder.mkdir()
    {
        "file": lambda: (out / "z.html").write_text("mine"),
        "folder": lambda: (out / "z.html").mkdir(),
        "link": lambda: (out / "z.html").symlink_to(outside / "a"),
        "linked folder": lambda: (out / "sub").symlink_to(outside),
        "manifest": lambda: (out / MANIFEST).write_text(json.dumps({"../outside/a": []})),
    }[obstacle]()
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(TiebreakError, match=re.escape(str(next(out.iterdir())))):
        write_site({"a.html": b"", "sub/a": b"", "z.html": b""}, out)
    assert sorted(tmp_path.rglob("*")) == before


def truncate(path):
    path.write_bytes(path.read_bytes()[:150])


def link_out(path):
    path.rename(path.parents[2] / "private.py")
    path.symlink_to(path.parents[2] / "private.py")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("run.json", truncate),
        ("run.json", lambda p: p.write_text(p.read_text().replace('"format": 1', '"format": 2'))),
        ("run.json", lambda p: p.write_text(re.sub(r'"\d{4}-\d\d', '"2027-13', p.read_text()))),
        ("results.parquet", truncate),
        ("results.parquet", lambda path: path.unlink()),
        ("repro/ID.py", lambda path: path.unlink()),
        ("repro/ID.py", lambda path: path.write_bytes(b"\xff\0")),
        ("repro/ID.py", link_out),
    ],
)
def test_damage_is_named_and_nothing_is_built(nights, edited, build, tmp_path, name, damage):
    path = edited(nights.new) / name.replace("ID", nights.ids["broken.py"])
    damage(path)
    with pytest.raises(TiebreakError, match=re.escape(str(path))):
        build(tmp_path / "edited")
    assert not (tmp_path / "site").exists()


def test_results_of_another_run_exit_2(nights, edited):
    folder = edited(nights.new)
    shutil.copy(nights.old / "results.parquet", folder)
    ended = cli("report", folder, "--out", "site")
    assert (ended.returncode, "Traceback" in ended.stderr) == (2, False)
    assert str(folder / "results.parquet") in ended.stderr


@pytest.mark.parametrize("text", ["file:///home/ada/x.so", "lib:/Users/ada", "in /home/ada"])
def test_another_users_home_is_taken_out(text):
    assert "ada" not in scrub(text)
