import os
import shutil
import tempfile
import unittest

from purebm25.readers import index_files

from .browser import Browser
from .test_server import Serving

HITS = "document.querySelectorAll('#hits > li').length"


def text(selector):
    return f"document.querySelector('{selector}')?.textContent"


@unittest.skipUnless(os.environ.get("PUREBM25_BROWSER"), "needs PUREBM25_BROWSER=1")
class PageTest(Serving):
    def setUp(self):
        super().setUp()
        self.file(
            "d/hr/규정.md", "앞\n\n🍕 <img src=x onerror=alert(1)> 연차 신청은 전자결재\n\n뒤"
        )
        self.file("d/notes.txt", "\n\n".join(f"kettle number {n}" for n in range(35)))
        index_files("d", to="i.bm25")
        self.serve("i.bm25")
        profile = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, profile, ignore_errors=True)
        self.browser = Browser(profile)
        self.addCleanup(self.browser.close)
        self.addCleanup(lambda: self.assertEqual(self.browser.errors, []))

    def test_korean_as_it_is_composed_on_a_phone(self):
        browser = self.browser
        size = {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True}
        browser.call("Emulation.setDeviceMetricsOverride", **size)
        browser.open(self.server.link("sesame"), "ko-KR")
        browser.type("연차 신")
        for step in ("ㅊ", "처", "청"):
            browser.compose(step)
            browser.wait_for("new URLSearchParams(location.search).get('q')", f"연차 신{step}")
            browser.wait_for(text("#total"), "결과 1건")
        browser.wait_for(
            "[...document.querySelectorAll('mark')].map(m => m.textContent)[0]", "연차"
        )
        self.assertIn("<img src=x", browser.value(text(".snippet")))
        self.assertEqual(browser.value("[document.images.length, innerWidth]"), [0, 360])
        self.assertEqual(browser.value("document.documentElement.scrollWidth"), 360)
        browser.value("document.querySelector('#hits summary').click()")
        browser.wait_for("document.querySelectorAll('.passage').length", 3)

    def test_by_keyboard_with_back_reload_a_new_index_and_a_stopped_server(self):
        browser = self.browser
        browser.open(self.server.link("sesame"), "en")
        browser.type("ket")
        browser.wait_for(text("#suggestions"), "kettle")
        browser.press("ArrowDown")
        browser.press("Enter")
        browser.wait_for("location.search", "?q=kettle")
        browser.wait_for(text("#total"), "35 results")
        browser.value("more.focus()")
        browser.press("Enter")
        browser.wait_for("[...hits.children].indexOf(document.activeElement)", 10)
        browser.call("Page.reload")
        browser.wait_for(f"{text('#total')} == '35 results' && {HITS}", 20)

        browser.value("type.value = 'txt'; type.dispatchEvent(new Event('change')); q.select()")
        browser.type("연차")
        browser.wait_for(text("#total"), "Nothing was found")
        self.assertEqual(browser.value("type.selectedOptions[0].textContent"), "txt (0)")
        browser.value("history.back()")
        browser.wait_for(f"q.value + {HITS}", "kettle10")

        browser.value("q.select()")
        browser.type("ketlle ")
        browser.wait_for(text("#corrected button"), "Search for ketlle instead")
        browser.value("corrected.lastChild.click()")
        browser.wait_for(HITS, 0)
        self.file("d/new.txt", "ketlle")
        self.sync()
        browser.wait_for(HITS, 1)
        self.stop()
        browser.wait_for(f"!problem.hidden && {HITS}", 0)
