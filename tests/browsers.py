"""Headless Chromium and Firefox. Neither can look up a name, so neither calls out."""

import os
import shutil

import pytest
from selenium import webdriver


def program(variable, *names):
    found = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is absent (.ci/run installs it)")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("SELFSENSE_TEST_CHROMIUM", "chromium")
    options.enable_bidi = True
    for flag in ("--headless", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it will not start as root otherwise
    driver = program("SELFSENSE_TEST_CHROMEDRIVER", "chromedriver")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("SELFSENSE_TEST_FIREFOX", "firefox-esr", "firefox")
    options.enable_bidi = True
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0)  # dark
    driver = program("SELFSENSE_TEST_GECKODRIVER", "geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))
