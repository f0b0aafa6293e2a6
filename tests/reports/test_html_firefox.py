"""The main path through the HTML report, in Firefox."""

import shutil
import socket

import pytest
from support import healthy, held

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
}
LOST = {"state": held(date=None)}


@pytest.fixture
def firefox():
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    driver = pytest.importorskip("marionette_driver.marionette")
    browser = driver.Marionette(bin=FIREFOX, port=free_port(), headless=True, prefs=OFFLINE, gecko_log="-")
    browser.start_session()
    browser.timeout.implicit = 10
    yield browser
    browser.cleanup()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.filterwarnings("ignore:::marionette_driver", "ignore:::moz")
def test_from_a_task_to_the_lost_value_and_back(firefox, workspace):
    def find(selector):
        return firefox.find_element("css selector", selector)

    workspace.run("--report", "report.html", turns=healthy(supplier=LOST, documents=LOST))
    firefox.set_window_rect(width=1280, height=900)
    firefox.navigate((workspace.root / "report.html").as_uri())
    assert find("h1").text == "Not accepted"
    find(".task").click()
    assert find(".own mark.wrong").text == "lost here"
    box = firefox.execute_script("return document.querySelector('.own mark.wrong').getBoundingClientRect().toJSON()")
    assert 0 < box["top"] < box["bottom"] < firefox.execute_script("return innerHeight")

    find('.cell[aria-label^="supplier->documents, colloquial"]').click()
    firefox.refresh()
    assert find("#detail h2").text == "supplier->documents colloquial"
    firefox.go_back()
    assert find('.cell[aria-current][aria-label^="stock->supplier, colloquial"]')
    find("#search").send_keys("paperwork")
    assert find(".chat mark.found").text == "paperwork"
