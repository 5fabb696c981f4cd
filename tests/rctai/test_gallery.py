import os
import shutil
from base64 import b64decode

import pytest

from rctai import gallery
from rctai.design import Stats
from tests.rctai.small_ride import small_ride

MARKUP = "<img src=x onerror=alert(1)><!--<script>&amp;"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    small_ride(stats=Stats(7.5, 9, 4, tiles_x=30, tiles_y=9)).save(folder / "Wild.td6")
    small_ride(stats=Stats(6, 5, 2, tiles_x=9, tiles_y=12)).save(folder / f"{MARKUP}.td6")
    small_ride(ride_type=0x33, stats=Stats(2, 1, 1, tiles_x=20, tiles_y=20)).save(
        folder / "Steel.td6"
    )
    gallery.write_gallery(folder, folder / "gallery.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # without which it does not start as root
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, folder):
    browser.get((folder / "gallery.html").as_uri())
    return browser


def names(page):
    return [heading.text for heading in page.find_elements("css selector", "article h2")]


def test_the_page_shows_pictures_and_names_as_text(page):
    assert names(page) == ["Wild", MARKUP, "Steel"]
    page.execute_script("for (const image of document.images) image.loading = 'eager'")
    widths = (
        "return Promise.all([...document.images].map(i => i.decode().then(() => i.naturalWidth)))"
    )
    assert page.execute_script(widths) == [600] * 3
    assert page.get_log("browser") == []


@pytest.mark.parametrize(
    ("field", "typed", "expected"),
    [
        ("sort", "Smallest", [MARKUP, "Wild", "Steel"]),
        ("sort", "Gentlest", ["Steel", MARKUP, "Wild"]),
        ("excitement", "6", ["Wild", MARKUP]),
        ("intensity", "5", [MARKUP, "Steel"]),
        ("side", "12", [MARKUP]),
        ("cost", "90000", ["Wild", MARKUP]),
        ("cost", "10", []),
        ("words", "wiL", ["Wild"]),
    ],
)
def test_sorting_and_filtering(page, field, typed, expected):
    page.find_element("name", field).send_keys(typed)
    assert names(page) == expected


def test_a_download_is_the_file_itself(page, folder):
    link = page.find_element("link text", "Download")
    assert link.get_attribute("download") == "Wild.td6"
    assert b64decode(link.get_attribute("href").split(",")[1]) == (folder / "Wild.td6").read_bytes()


def test_a_large_batch_is_cut_to_its_most_exciting(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "MAX_DESIGNS", 1)
    gallery.write_gallery(folder, tmp_path / "best.html")
    text = (tmp_path / "best.html").read_text("utf-8")
    assert ('"total": 3' in text, "Wild.td6" in text, "Steel.td6" in text) == (True, True, False)
