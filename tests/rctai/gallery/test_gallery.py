import csv
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

import rctai
from rctai import gallery
from rctai.cli import main
from rctai.design import Stats
from tests.browser import chromium, resize
from tests.rctai.small_ride import small_ride

selenium = pytest.importorskip("selenium.webdriver")
from selenium.webdriver.support.ui import Select, WebDriverWait  # noqa: E402

MARKUP = "<img src=x onerror=alert(1)><!--<script>&amp;"
LOG_FLUME = 0x17
N_RIDES = 52  # more than the page shows at first


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    rctai.generate_into(folder, N_RIDES, seed=1, beam_width=8)
    gallery.write_gallery(folder, folder / "gallery.html")
    return folder


@pytest.fixture(scope="module")
def rows(batch):
    with (batch / "coasters.csv").open(encoding="utf-8-sig") as table:
        return {row["file"].removesuffix(".td6"): row for row in csv.DictReader(table)}


@pytest.fixture(scope="module")
def oddities(batch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("oddities")
    ride = rctai.load(min(batch.glob("*.td6")))
    for name in ("black_widow", "Déjà Vu", "Mr. Freeze", MARKUP):
        replace(ride, stats=Stats(1, 1, 1, tiles_x=1, tiles_y=1)).save(folder / f"{name}.td6")
    small_ride(ride_type=LOG_FLUME, stats=Stats(2, 1, 1)).save(folder / "Flume.td6")
    (folder / "Broken.td6").write_text("not a design")
    gallery.write_gallery(folder, folder / "gallery.html", on_error=lambda error: None)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as driver:
        yield driver


@pytest.fixture
def visit(browser):
    def visit(folder, width=1280, height=900):
        resize(browser, width, height, is_phone=width < 500)
        browser.get((folder / "gallery.html").as_uri())
        return browser

    yield visit
    assert browser.get_log("browser") == []


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
    return page.execute_script(script, selector)


def names(page):
    while find(page, "#more").is_displayed():
        find(page, "#more").click()
    return texts(page, "article h2")


def pixels(page, selector):
    return page.execute_script("return arguments[0].toDataURL()", find(page, selector))


def wait(page, condition):
    return WebDriverWait(page, 60, 0.05).until(lambda _: condition())


def open_still_closeup(page):
    find(page, "article button").click()
    wait(page, find(page, "#pause").is_displayed)
    find(page, "#pause").click()
    page.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")


def test_the_figures_are_the_tables(visit, batch, rows):
    page = visit(batch)
    assert len(texts(page, "article")) == 48
    listed = names(page)
    assert sorted(listed) == sorted(rows)
    shown = iter(texts(page, "article dd"))
    for name, figures in zip(listed, zip(*[shown] * 9, strict=True), strict=True):
        row = rows[name]
        ratings = [f"{float(row[key]):.2f}" for key in ("excitement", "intensity", "nausea")]
        size = f"{row['tiles_x']} \N{MULTIPLICATION SIGN} {row['tiles_y']}"
        assert figures[:5] == (*ratings, size, f"£{int(float(row['cost']) + 0.5):,}")
        assert figures[6:8] == (
            f"£{float(row['ticket']):.2f}",
            f"£{int(float(row['profit']) + 0.5):,}",
        )


@pytest.mark.parametrize(
    ("label", "column"),
    [("Intensity", "intensity"), ("Cost", "cost"), ("Length", "length_m"), ("Payback", "payback")],
)
def test_it_sorts_both_ways_as_the_table_does(visit, batch, rows, label, column):
    page, values = visit(batch), sorted(float(row[column]) for row in rows.values())
    Select(find(page, "[name=sort]")).select_by_visible_text(label)
    assert [float(rows[name][column]) for name in names(page)] == values[::-1]
    find(page, "[name=order]").send_keys(selenium.Keys.DOWN)
    assert [float(rows[name][column]) for name in names(page)] == values


@pytest.mark.parametrize(
    ("field", "sign"), [("excitement", -1), ("intensity", 1), ("nausea", 1), ("cost", 1)]
)
def test_a_limit_keeps_the_tables_rides(visit, batch, rows, field, sign):
    limit = sorted(float(row[field]) for row in rows.values())[N_RIDES // 2]
    expected = {name for name, row in rows.items() if sign * float(row[field]) <= sign * limit}
    page = visit(batch)
    find(page, f"[name={field}]").send_keys(str(limit))
    assert set(names(page)) == expected
    assert find(page, "#count").text == f"{len(expected)} of {N_RIDES}"
    find(page, "[type=reset]").click()
    wait(page, lambda: find(page, "#count").text == f"{N_RIDES} of {N_RIDES}")


@pytest.mark.parametrize("spelling", ["{0}x{1}", "{1} by {0}", " {1} X {0} "])
def test_a_plot_is_filled_either_way_round(visit, batch, rows, spelling):
    sides = {name: sorted([int(r["tiles_x"]), int(r["tiles_y"])]) for name, r in rows.items()}
    short, long = sorted(sides.values())[N_RIDES // 2]
    page = visit(batch)
    find(page, "[name=plot]").send_keys(spelling.format(long, short))
    assert set(names(page)) == {name for name, (a, b) in sides.items() if a <= short and b <= long}


@pytest.mark.parametrize(
    ("typed", "name"),
    [("black widow", "black_widow"), ("DEJA", "Déjà Vu"), ("mr", "Mr. Freeze"), ("<img", MARKUP)],
)
def test_names_are_whole_text_and_found_as_typed(visit, oddities, typed, name):
    page = visit(oddities)
    find(page, "[name=words]").send_keys(typed)
    assert names(page) == [name]


def test_a_files_own_figures_give_way_to_a_test_run(visit, oddities, rows):
    page = visit(oddities)
    assert float(find(page, "article dd").text) == float(rows[min(rows)]["excitement"])


def test_it_filters_by_type_and_says_what_it_leaves_out(visit, oddities):
    page = visit(oddities)
    Select(find(page, "[name=kind]")).select_by_visible_text("Log Flume")
    assert names(page) == ["Flume"]
    find(page, "[name=cost]").send_keys("99999")
    assert find(page, "#count").text == "0 of 5; 1 ride of unknown cost left out; 1 file skipped"
    find(page, "summary").click()
    assert find(page, "#skipped li").text == "Broken.td6: it is not a track design"
    assert str(oddities) not in page.page_source


def test_the_first_click_after_typing_downloads_the_file(visit, oddities, tmp_path):
    page = visit(oddities)
    settings = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", settings)
    find(page, "[name=words]").send_keys("widow")
    link = find(page, "article a")
    assert link.accessible_name == "Download black_widow"
    selenium.ActionChains(page).click(link).perform()
    expected, file = (oddities / "black_widow.td6").read_bytes(), tmp_path / "black_widow.td6"
    wait(page, lambda: file.exists() and file.read_bytes() == expected)
    assert not find(page, "dialog").is_displayed()


def test_the_keyboard_opens_a_closeup_with_its_train_running(visit, batch, rows):
    page, keys = visit(batch), selenium.Keys
    best = find(page, "article h2").text
    find(page, "[name=cost]").send_keys(keys.TAB, keys.ENTER)
    wait(page, find(page, "dialog").is_displayed)
    assert find(page, "#title").text == best
    assert f"{int(rows[best]['length_m']):,} m" in texts(page, "#facts dd")
    assert len(texts(page, "#graphs canvas")) == 3
    seen = set()
    wait(page, lambda: seen.add(pixels(page, "#view")) or len(seen) > 3)
    page.switch_to.active_element.send_keys(keys.ESCAPE)
    assert page.switch_to.active_element.accessible_name == f"Look closely at {best}"


@pytest.mark.parametrize(
    "gesture",
    [
        lambda hands, view: hands.drag_and_drop_by_offset(view, 120, 0),
        lambda hands, view: hands.send_keys(selenium.Keys.RIGHT),
        lambda hands, view: hands.send_keys("+"),
        lambda hands, view: hands.scroll_from_origin(
            selenium.common.actions.wheel_input.ScrollOrigin.from_element(view), 0, -100
        ),
    ],
    ids=["drag", "arrow", "plus", "wheel"],
)
def test_a_closeup_turns_and_zooms(visit, oddities, gesture):
    page = visit(oddities)
    open_still_closeup(page)
    before = pixels(page, "#view")
    assert pixels(page, "#view") == before
    gesture(selenium.ActionChains(page), find(page, "#view")).perform()
    wait(page, lambda: pixels(page, "#view") != before)


def test_it_fits_a_phone(visit, oddities):
    page = visit(oddities, 320, 640)
    assert not find(page, "form").is_displayed()
    find(page, "#fold").click()
    find(page, "[name=words]").send_keys("img")
    assert page.execute_script("return document.documentElement.scrollWidth") == 320
    find(page, "#fold").click()
    open_still_closeup(page)
    dialog = find(page, "dialog")
    assert dialog.get_property("scrollWidth") == dialog.get_property("clientWidth") <= 320


def test_the_filters_stay_in_sight_and_pictures_are_painted_and_named(visit, batch):
    page = visit(batch)
    last, blank = "article:last-child canvas", pixels(page, "article:last-child canvas")
    selenium.ActionChains(page).send_keys(selenium.Keys.END).perform()
    wait(page, lambda: pixels(page, last) != blank)
    assert page.execute_script("return document.forms[0].getBoundingClientRect().top") >= 0
    assert "a Wooden Roller Coaster on" in find(page, last).accessible_name


def test_view_turns_the_pictures(oddities, tmp_path):
    for view in "01":
        arguments = [oddities / "Flume.td6", "--view", view, "--out", tmp_path / f"{view}.html"]
        assert CliRunner().invoke(main, ["render", *map(str, arguments)]).exit_code == 0
    assert (tmp_path / "0.html").read_bytes() != (tmp_path / "1.html").read_bytes()


def test_a_batch_that_grows_gets_a_new_page_but_a_users_file_stays(batch, tmp_path):
    folder = shutil.copytree(batch, tmp_path / "batch")
    page = folder / "gallery.html"

    def grow(count, *options):
        arguments = ["generate", "-o", str(folder), "-n", str(count), "--beam-width", "8"]
        return CliRunner().invoke(main, [*arguments, *options]).exit_code

    assert grow(N_RIDES + 1) == 0
    assert f'"total":{N_RIDES + 1}' in page.read_text("utf-8")
    page.write_text("my notes")
    assert (grow(N_RIDES + 2), grow(N_RIDES + 2, "--gallery")) == (0, 1)
    assert page.read_text() == "my notes"


def test_a_large_batch_is_cut_to_its_most_exciting(batch, rows, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "MAX_DESIGNS", 1)
    gallery.write_gallery(batch, tmp_path / "gallery.html")
    page = visit(tmp_path)
    [name] = names(page)
    assert float(rows[name]["excitement"]) == max(float(r["excitement"]) for r in rows.values())
    assert find(page, "#count").text == f"1 of 1, the most exciting of {N_RIDES}"
