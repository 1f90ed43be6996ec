import re

import pytest
from playwright.sync_api import expect

from eci_assets.cli.main import main
from eci_assets_tests.report.lakes import MARKUP, Rows

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(page, incident_lake):
    """Every test also fails if the page raises an error, breaks its own policy or asks for anything."""
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: "/report/index.html" in request.url or problems.append(request.url))

    def go(address="", lake=incident_lake):
        page.goto("about:blank")
        page.goto((lake.root / "report/index.html").as_uri() + address)
        expect(page.locator("h1")).to_be_visible()

    yield go
    assert problems == []


def reported(rows, root):
    lake = rows.publish(root)
    assert main(["report", "--lake", str(root)]) == 0
    return lake


def test_the_overview_searches_sorts_and_filters_by_keyboard(page, visit):
    visit()
    ids = page.locator(".documents a.id")
    page.get_by_role("button", name="Probability").press("Enter")
    expect(ids).to_have_text(["chain", "roof", "gutter", MARKUP, "outage", "unfinished"])
    page.keyboard.press("Enter")
    expect(ids).to_have_text(["outage", MARKUP, "gutter", "roof", "chain", "unfinished"])
    page.get_by_role("searchbox").fill("LADDER balance")
    expect(ids).to_have_text(["gutter", "roof"])
    page.get_by_label("Show").select_option("Twins and reader disagree")
    expect(page.get_by_role("status")).to_have_text("1 of 6 documents")
    ids.press("Enter")
    expect(page.locator("h1")).to_have_text("roof")
    expect(page.locator("h1")).to_be_focused()
    page.go_back()
    expect(ids).to_have_text(["roof"])


def test_a_document_shows_its_marks_at_code_point_offsets_and_its_evidence(page, visit):
    visit("#document/0")
    expect(page.locator(".shaded")).to_have_text(
        ["The crew 😀 began 𝕥𝕙𝕖 roof.", "On May 3, 2019, Employee #1 lost his balance on the ladder.", "Lunch arrived."]
    )
    colours = page.locator(".shaded").evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor)")
    some, most, least = (float(re.findall(r"[\d.]+", colour)[3]) for colour in colours)
    assert least < some < most
    expect(page.locator(".text [class^=claim-]")).to_have_text(["He fell", "because", "the rung broke"])
    expect(page.locator(".graph .edge")).to_have_count(1)
    expect(page.locator(".claim .phrase")).to_have_text(["the rung broke", "He fell"])

    likeliest = page.locator(".verdict").first
    expect(likeliest.locator(".part b")).to_have_text(["+2.65", "−0.20", "+0.25", "−0.50"])
    expect(likeliest.locator(".versus dd")).to_have_text(["He fell because the rung broke.", "The work ended safely."])
    expect(likeliest.locator("tbody td:first-child")).to_have_text(["0.61", "0.27"])
    expect(likeliest).to_contain_text("Twins and reader disagree")
    expect(likeliest).to_contain_text("0.05 (19 placebos)")
    page.locator(".chip").last.press("Enter")
    expect(page.locator(".verdict[open]").last).to_contain_text("began differently (1)")
    expect(page.locator(".verdict[open] h3").last).to_have_text("No twins")

    visit("#document/1")
    expect(page.locator(".verdict")).not_to_contain_text("disagree")


def test_the_outcome_is_shown_when_it_is_the_users_sentence_or_one_of_many(page, visit):
    visit("#document/2")
    expect(page.locator(".statement")).to_have_text("Launches failed")
    expect(page.locator(".node .words")).to_have_text(["The disk filled up.", "Launches failed"])
    visit("#document/3")
    expect(page.locator(".graph .edge")).to_have_count(2)
    expect(page.locator(".chip")).to_have_text(["40%", "95%"])
    page.get_by_label("Outcome explained").select_option(index=0)
    expect(page.locator(".statement")).to_have_text("The road flooded.")
    expect(page.locator(".chip")).to_have_text(["80%"])


def test_a_recurring_cause_links_to_its_quotes(page, visit):
    visit("#causes")
    page.get_by_role("link", name="ladder").click()
    expect(page.locator(".quotes .tag")).to_have_text(["Inferred", "Inferred"])
    page.get_by_role("link", name="roof").click()
    expect(page.locator(".linked")).to_contain_text("lost his balance")


def test_markup_stays_text_and_failures_are_listed(page, visit):
    visit("#document/4")
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.get_by_text("Other columns").click()
    expect(page.locator("details.card dd")).to_have_text(MARKUP)
    assert (page.locator("img").count(), page.title()) == (0, "incidents.csv · Causes")
    page.get_by_role("link", name="Failures").click()
    expect(page.locator("td:last-child")).to_have_text(["The judge refused.", "It has no text layer."])
    page.get_by_role("link", name="unfinished").click()
    expect(page.locator(".notice").first).to_contain_text("The judge refused.")


def test_nothing_overflows_a_narrow_screen(page, visit):
    page.set_viewport_size({"width": 340, "height": 700})
    for address in ("#overview", "#causes", "#cause/0", "#document/0", "#document/3", "#document/4", "#guide"):
        visit(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, address


def test_a_partial_lake_without_twins_says_so_and_finds_evidence_in_any_pack(page, visit, tmp_path):
    rows = Rows()
    for number in range(170):
        rows.document(f"d{number}", [f"Valve {number} stuck.", f"Tank {number} burst."])
        if number in (3, 120):
            rows.explained([number / 1000])
    lake = reported(rows, tmp_path)
    visit(lake=lake)
    expect(page.locator(".notice")).to_contain_text(["Without verdicts: 168 documents", "The corpus gave no twins"])
    for _ in range(2):
        page.get_by_role("button", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(50)
    page.get_by_role("link", name="d120").click()
    expect(page.locator(".chip")).to_have_text("12%")
    expect(page.locator(".statement")).to_have_text("Tank 120 burst.")
    visit("#document/169", lake)
    expect(page.locator(".notice")).to_contain_text("No outcome")


def test_an_extraction_alone_shows_its_claims(page, visit, tmp_path):
    rows = Rows().document("news", ["Frost killed the vines."]).claim(0, cause="Frost", effect="killed the vines")
    visit(lake=reported(rows, tmp_path))
    expect(page.locator(".notice")).to_contain_text("No causes have been inferred")
    expect(page.locator("td .claim-cause")).to_have_text("Frost")
