"""The site in headless Chromium, opened from its files."""

import pytest
from playwright.sync_api import expect
from support import python

from tiebreak.reports.public import slug

SECTIONS = ["index", "matrix", "behaviours", "porting", "findings", "history", "run"]
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.body.querySelectorAll(":not(svg *, option)")]
    .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .map((e) => light(getComputedStyle(e).color) / light(behind(e)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def one_of_each(nights):
    hostile = slug(nights.hostile)
    return [
        *(f"{section}.html" for section in SECTIONS),
        f"targets/{hostile}.html",
        f"porting/mended.py/{hostile}.html",
        f"findings/{hostile}/{nights.ids[nights.hostile]}.html",
        *(f"findings/{name}/{nights.ids[name]}.html" for name in ("broken.py", "mended.py")),
    ]


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_every_kind_of_page_fits_is_legible_and_runs_nothing_foreign(visit, nights, width, scheme):
    page = visit("index.html", viewport={"width": width, "height": 700}, color_scheme=scheme)
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 64")
    assert dark == (scheme == "dark")
    for path in one_of_each(nights):
        page.goto(f"{nights.site.as_uri()}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.evaluate(CONTRAST) >= 4.5, path
        assert page.locator("script").count() == 1, path
        assert page.locator("[onerror], a[href^=javascript]").count() == 0, path


def test_hostile_text_is_shown_as_it_was_written(visit, nights):
    page = visit("findings.html")
    page.get_by_role("link", name="<img src=x onerror=alert(1)>").click()
    expect(page.locator("h1")).to_contain_text(r"=1+1<img src=x onerror=alert(1)>[red]`|\x1b[31m")
    expect(page.locator(".calls")).to_contain_text(r"<script>alert(2)</script> ]]> [bold]")
    expect(page.locator(".calls")).to_contain_text(r"\x1b[2J\x07\u202e")
    expect(page.locator(".facts")).to_contain_text("javascript:alert(3)")


def test_the_first_page_says_whether_top_k_means_the_same(visit):
    page = visit("index.html")
    page.select_option("[name=from]", "mended.py")
    page.reload()  # the choice is in the address
    table = page.locator("[data-call=topk]")
    fickle = table.locator("tr[data-mark='fickle.py']")
    assert fickle.locator(".verdict").inner_text().startswith("Differs")
    assert fickle.locator(".unlike").evaluate_all("(all) => all.map((e) => e.dataset.label)") == [
        "Tie order"
    ]
    expect(table.locator(".mine th")).to_have_text("mended.py")
    page.select_option("[name=call]", "argmax")
    expect(table).to_be_hidden()
    expect(page.locator("[data-call=argmax] tbody th")).to_contain_text("numpy")


def test_a_cell_leads_to_its_evidence_and_on_to_a_script_that_fails(visit, nights, tmp_path):
    clipboard = ["clipboard-read", "clipboard-write"]
    page = visit("matrix.html?op=topk&target=broken.py&dtype=int32", permissions=clipboard)
    page.locator("td:visible a").click()  # the only one that is left
    expect(page.locator("tr:target")).to_contain_text("int32")
    page.locator("tr:target a").first.click()
    expect(page.locator(".facts")).to_contain_text("axis length >= 41")
    x = page.locator(".strip").first
    assert float(x.locator(".wrong code").inner_text()) != float(
        x.locator(".missed code").inner_text()
    )
    page.get_by_role("button", name="Copy the script").click()
    expect(page.get_by_role("button")).to_have_text("Copied")
    (tmp_path / "copied.py").write_text(page.evaluate("navigator.clipboard.readText()"))
    for night, status in (("new", 1), ("old", 0)):
        ran = python(tmp_path / "copied.py", cwd=nights.home / f"kernels-{night}")
        assert ran.returncode == status, ran.stderr


def test_not_tested_never_looks_like_passed(visit, nights, edited, build):
    def offer_more(record):
        record["targets"][0]["dtypes"]["topk"].append("float64")

    page = visit("matrix.html", build(edited(nights.new, offer_more)))
    cell = page.locator("[data-op=topk] [data-target='mended.py'] [data-dtype=float64] a")
    expect(cell).to_have_accessible_name("not tested")
    glyphs = page.locator(".legend .mark").all_inner_texts()
    assert len(set(glyphs)) == len(glyphs) == 6
    assert cell.inner_text() != page.locator("td .passes").first.inner_text()
    cell.click()
    expect(page.locator("tr:target")).to_contain_text("not tested")


def test_a_target_that_was_not_observed_is_not_said_to_lack_the_op(visit, nights, edited, build):
    site = build(edited(nights.new, lambda record: record["targets"][1].update(behaviours=[])))
    row = visit("index.html", site).locator("[data-call=topk] tr[data-mark='broken.py']")
    expect(row.locator("[data-label='Tie order']")).to_have_text("not observed")
    expect(row.locator("[data-label='Gradient at ties']")).to_have_text("not offered")


def test_porting_by_keyboard_alone(visit):
    page = visit("porting.html")
    for key in ("Tab", "Enter", "Tab", "Tab", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("From mended.py to fickle.py")
    expect(page.locator(".notice")).to_contain_text("fickle.py does not take int32")
    card = page.locator(".card", has_text="Tie order").first
    expect(card).to_contain_text("differs at n = 64, 1024")
    expect(card.locator("dd").nth(2)).to_contain_text("indices [0, 1, 2")
    expect(card.locator("dd").nth(3)).to_contain_text("indices [63, 62, 61")


def test_filters_narrow_a_page_and_say_when_nothing_is_left(visit):
    page = visit("behaviours.html?with=size&topic=ties&op=topk")
    expect(page.locator("tbody th:visible")).to_contain_text(["fickle.py"])
    expect(page.locator("[data-target='mended.py']:visible")).to_have_count(0)
    page = visit("findings.html?target=no-such")
    page.fill("[name=text]", "LENGTH >= 41")
    expect(page.locator(".findings li:visible b")).to_have_text(["broken.py topk"])
    page.fill("[name=text]", "nothing has this")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_history_tells_what_changed_and_a_fixed_finding_keeps_its_page(visit):
    page = visit("history.html?target=mended.py")
    expect(page.locator("figure:visible .fixed")).to_have_count(1)
    expect(page.locator("figure:visible .new")).to_have_count(0)
    page.locator("[data-kind=fixed] a").first.click()
    expect(page.locator(".notice")).to_contain_text("Fixed as of")


def test_it_reads_without_javascript(visit):
    page = visit("index.html", java_script_enabled=False)
    page.locator(".verdict a:visible").first.click()
    expect(page.locator("h1")).to_contain_text("From mended.py to")
