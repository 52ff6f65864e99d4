"""The HTML page, in headless Chromium."""

import json
import shutil

import pytest

import speechseg
from tests.builders import TALK, load, write

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
SAMPLE = TALK.with_suffix(".txt")
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def opened(browser, cli, tmp_path):
    """Fails on any script error, dialog or request for something outside the page."""
    faults, pages = [], []

    def open_page(source=SAMPLE, **device):
        if source.suffix != ".html":
            assert cli("paragraph", source, "-o", "out", "-f", "html").code == 0
            (source,) = (tmp_path / "out").glob("*.html")
        pages.append(page := browser.new_page(**device))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request)
        )
        page.goto(source.as_uri())
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


def paragraphs(page):
    return page.eval_on_selector_all(
        "main p", "all => all.map(p => [...p.querySelectorAll('.sentence')].map(s => s.textContent).join(' '))"
    )


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / "saved" / download.value.suggested_filename)
    return path


def test_a_click_plays_its_sentence_and_the_highlight_follows(opened):
    page, transcript = opened(), speechseg.paragraph(SAMPLE)
    assert paragraphs(page) == [paragraph.text for paragraph in transcript.paragraphs]
    page.evaluate("player.onplay = () => window.playedFrom = player.currentTime")
    page.locator(".sentence").nth(5).click()
    playwright.expect(page.locator(".sentence").nth(6)).to_have_attribute("aria-current", "true", timeout=30_000)
    assert page.evaluate("playedFrom") == pytest.approx(transcript.sentences[5].start, abs=0.5)
    assert page.evaluate("player.duration") == pytest.approx(transcript.sentences[-1].end, abs=2)


def test_the_evidence_is_what_leaving_it_out_changes(opened, tmp_path):
    grid = TALK.with_suffix(".TextGrid")
    timed = speechseg.paragraph(grid, use_audio=False)
    speechseg.save(timed, tmp_path / "timed.json")
    text_alone = speechseg.paragraph(text=timed.text)
    gains = [
        a.break_probability - b.break_probability
        for a, b in zip(timed.sentences[:-1], text_alone.sentences, strict=False)
    ]
    gap = gains.index(max(gains))
    page = opened(tmp_path / "timed.json")
    page.locator(".sentence").nth(gap + 1).click()
    shown = dict(zip(page.locator("dt").all_inner_texts(), page.locator("dd").all_inner_texts(), strict=True))
    assert list(shown) == ["Wording", "Topic", "Pauses"]
    assert int(shown["Pauses"]) == pytest.approx(100 * gains[gap], abs=0.6)
    assert f"chance {round(100 * timed.sentences[gap].break_probability)}%" in page.inner_text("#verdict")


def test_edits_by_keyboard_outlast_the_slider_and_save_as_a_reference(opened, cli, tmp_path):
    page = opened()
    before = paragraphs(page)
    for key in ("ArrowDown", "b", "ArrowRight", "b", "u", "ArrowUp", "ArrowRight", "b"):
        page.keyboard.press(key)
    edited = ["Good evening.", f"{before[0].removeprefix('Good evening. ')} {before[1]}", *before[2:]]
    assert paragraphs(page) == edited
    assert page.evaluate("document.activeElement.textContent") == edited[1][: edited[1].index(".") + 1]

    counts = []
    for stop in ("0", "10", "5"):
        page.get_by_role("slider").fill(stop)
        counts.append(len(paragraphs(page)))
        assert paragraphs(page)[0] == "Good evening."
    assert counts[0] > counts[2] > counts[1]

    assert saved(page, "Save text", tmp_path).read_text() == "\n\n".join(edited) + "\n"
    reference = saved(page, "Save JSON", tmp_path / "json")
    assert load(reference).breaks[0] == 2
    assert [word.start for word in load(reference).words] == [word.start for word in load(SAMPLE).words]
    assert json.loads(cli("evaluate", reference, tmp_path / "saved", "--json").out)["f1"] == 1


def test_a_phone_needs_no_sideways_scrolling_and_a_tap_edits(opened):
    page = opened(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    before = len(paragraphs(page))
    page.locator(".gap").nth(1).tap()
    assert len(paragraphs(page)) == before + 1
    page.get_by_role("button", name="Join").tap()
    assert len(paragraphs(page)) == before
    assert page.locator("aside").bounding_box()["height"] < 667 / 2


def test_markup_stays_text(opened, tmp_path):
    text = "Type </script><script>alert(1)</script> now. <img src=x onerror=alert(2)> <!-- $data &amp; ${x} too."
    name = "<b onclick=alert(3)>$title"
    transcript = speechseg.paragraph(text=text)
    speechseg.save(speechseg.Transcript(name, transcript.paragraphs), tmp_path / "bare.html")
    for page in (opened(tmp_path / "bare.html"), opened(write(tmp_path / "a.txt", text))):
        assert " ".join(paragraphs(page)) == text
        assert page.locator("img, b").count() == 0
        assert page.inner_text("h1") in (name, "a")
