"""The report, read as text and driven in a browser."""

import hashlib
import json
import re
import shutil

import pytest

NASTY = "</script><img src=x onerror=alert(1)>&'"


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("selenium")
    if not shutil.which("chromedriver"):
        pytest.skip("chromedriver is not installed")
    from browser import Browser

    with Browser() as opened:
        yield opened


def run_city(wardflow, city, *options, **settings):
    return wardflow.run(
        "diffusion-map", *options, data=city / "census.csv", dimensions=2, **settings
    )


def hover(browser, x=0, y=0):
    """The id and values shown with the pointer that far from the middle of the map."""
    browser.mouse().move_to_element_with_offset(browser.one(".map"), x, y).perform()
    if not browser.one(".readout").is_displayed():
        return None, {}
    cells = [cell.text for cell in browser.all(".readout td")]
    return browser.one(".readout caption").text, dict(zip(cells[::2], cells[1::2], strict=True))


def colour_at_the_middle(browser):
    return browser.execute_script("""
        const map = document.querySelector(".map").getBoundingClientRect();
        const x = map.x + map.width / 2, y = map.y + map.height / 2;
        for (const tile of [...document.querySelectorAll(".map canvas")].reverse()) {
            const box = tile.getBoundingClientRect(), scale = tile.width / box.width;
            if (x >= box.left && x < box.right && y >= box.top && y < box.bottom)
                return [...tile.getContext("2d")
                    .getImageData((x - box.x) * scale, (y - box.y) * scale, 1, 1).data];
        }""")


def find(browser, text):
    box = browser.one(".explorer input")
    box.clear()
    box.send_keys(text + "\n")


def assert_quiet(browser, report):
    assert browser.get_log("browser") == []
    assert browser.requests() == [report.as_uri()]
    assert browser.execute_script("return [...document.images].every((i) => i.naturalWidth > 0)")


def test_the_map_hovers_searches_switches_zooms_and_pans_offline(wardflow, city, browser):
    run = run_city(wardflow, city, boundaries=city / "boundaries.geojson")
    vectors = run.table("eigenvectors.csv")
    values = dict(zip(vectors["area"], vectors.numbers("ev1", "ev2"), strict=True))
    browser.open(run.out / "report.html")

    area, shown = hover(browser, -60, 40)
    assert [float(shown["ev1"]), float(shown["ev2"])] == pytest.approx(values[area], rel=1e-4)
    assert hover(browser, 60, -40)[0] not in (area, None)
    assert hover(browser, 400, 0)[0] is None

    deprived = max(values, key=lambda key: values[key][1])
    find(browser, deprived.lower())
    assert browser.one(".readout caption").text == deprived
    assert hover(browser)[0] == deprived
    red, _, blue, _ = colour_at_the_middle(browser)
    assert red > blue
    legend = browser.one(".legend").text
    browser.all(".explorer option")[1].click()
    assert colour_at_the_middle(browser) == pytest.approx([0x21, 0x66, 0xAC, 255], abs=12)
    assert browser.one(".legend").text != legend
    assert browser.one(".readout .chosen").text.startswith("ev2")

    beside = hover(browser, 300, 0)[0]
    browser.one(".leaflet-control-zoom-out").click()
    browser.wait(lambda: hover(browser, 301, 0) and hover(browser, 300, 0)[0] != beside)
    browser.wait(lambda: not browser.all(".leaflet-zoom-anim"))
    middle = hover(browser)[0]
    browser.mouse().click_and_hold().move_by_offset(-10, 0).move_by_offset(-190, 0).pause(
        0.2
    ).release().perform()
    assert hover(browser)[0] != middle
    find(browser, "nowhere")
    assert "No area" in browser.one(".explorer output").text
    assert_quiet(browser, run.out / "report.html")


def test_names_and_ids_stay_text(wardflow, browser):
    wardflow.write("data.csv", f"id,x,y,{NASTY}\n{NASTY},1000,1000,{NASTY}\nb,3000,2000,plain\n")
    nasty = json.dumps(NASTY)
    wardflow.write(
        "nasty.yaml",
        f"""
        wardflow: 1
        title: {nasty}
        steps:
          data: {{use: read.table, path: data.csv, id: id}}
          map: {{use: figure.map, data: data, coordinates: [x, y], title: {nasty}, caption: {nasty}}}
        outputs:
          data.csv: data
        report:
          {nasty}: [map, data]
        """,
    )
    report = wardflow.run("nasty.yaml").out / "report.html"
    assert "<img src=x" not in report.read_text()
    browser.open(report)
    find(browser, NASTY)
    for selector in ("h1", "h2", "figcaption", "option", ".readout caption", ".scroll td"):
        assert browser.one(selector).text == NASTY
    assert NASTY in browser.one(".legend").text
    assert browser.one("figure text").text == NASTY
    assert not browser.all("img")
    assert_quiet(browser, report)


def test_the_report_tells_what_actually_ran(wardflow, city):
    run = run_city(wardflow, city, k=12, similarity__use="kernel.gaussian", similarity__bandwidth=8)
    page = (run.out / "report.html").read_text()
    methods = page.partition('id="methods"')[2].partition('id="provenance"')[0]
    for told in ("kernel.gaussian", "bandwidth = 8", "k = 12", "exp(", "Barter and Gross (2019)"):
        assert told in methods
    assert "kernel.inverse" not in page
    assert page.index("812 areas joined") < page.index("<figure") < page.index("as the id")
    assert re.search(r'<svg class="diagram".*>similarity</text>', page, re.DOTALL)
    assert hashlib.sha256((city / "census.csv").read_bytes()).hexdigest() in page
    assert "<script" not in page


def test_no_report_leaves_out_the_figures_too(wardflow, city):
    run = run_city(wardflow, city, "--no-report", boundaries=city / "boundaries.geojson")
    assert not {path.suffix for path in run.out.iterdir()} & {".png", ".html"}


def test_a_sweep_shows_its_variants_side_by_side(wardflow, city, browser):
    run = run_city(wardflow, city, "--sweep", "k=10,20", boundaries=city / "boundaries.geojson")
    browser.open(run.out / "report.html")
    left, right = (image.rect for image in browser.all(".variants img"))
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    assert_quiet(browser, run.out / "report.html")
    browser.all(".variants a")[1].click()
    assert "k = 20" in browser.one(".methods").text
