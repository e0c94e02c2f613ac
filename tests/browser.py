"""Drives a report in headless Chromium, with a real mouse and keyboard."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService
from selenium.webdriver.support.wait import WebDriverWait

PLACE_OF_NODE = """
const point = ids.indexOf(arguments[0]), box = map.getBoundingClientRect();
const share = (value, [low, high]) => (value - low) / (high - low);
return [box.left + box.width * share(points.x[point], map.layout.xaxis.range),
        box.bottom - box.height * share(points.y[point], map.layout.yaxis.range)];
"""


class Browser:
    def __init__(self, width: int = 1400, height: int = 1000) -> None:
        # Given both programs, Selenium downloads nothing.
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        assert chromium, "install chromium"
        assert driver, "install chromium-driver"
        options = ChromeOptions()
        options.binary_location = chromium
        # Chromium's sandbox does not start as root, and without a GPU its WebGL must be asked for.
        for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "enable-unsafe-swiftshader"):
            options.add_argument(f"--{flag}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.add_argument(f"--window-size={width},{height}")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = Chrome(options, ChromeService(driver))

    def wait(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.driver, 60, 0.01).until(lambda _: condition())

    def value(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")

    def errors(self) -> list[str]:
        """Of scripts, and of any attempt to load something, which the page's policy refuses."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def open(self, path: Path) -> None:
        self.driver.get(path.resolve().as_uri())
        assert self.errors() == []
        self.wait(lambda: self.texts("body.ready h1"))

    def texts(self, selector: str) -> list[str]:
        """Of the elements that can be seen."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return list(self.driver.execute_script(f"{script}.map((e) => e.textContent)", selector))

    def click(self, selector: str) -> None:
        self.driver.find_element("css selector", selector).click()

    def search(self, keys: str) -> None:
        box = self.driver.find_element("id", "search")
        box.clear()
        box.send_keys(keys)

    def point_at(self, node: str, *, click: bool = False) -> None:
        actions = ActionChains(self.driver, duration=0)
        place = self.driver.execute_script(PLACE_OF_NODE, node)
        actions.w3c_actions.pointer_action.move_to_location(*map(round, place))
        (actions.click() if click else actions).perform()
