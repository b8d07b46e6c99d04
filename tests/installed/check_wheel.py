"""RheumDash as a user installs it: in a new environment, outside the checkout, without the `train` extra.

It downloads packages, so `make test` leaves it out. Run `pytest tests/installed/check_wheel.py`.
$INSTALL_FROM names something other than a newly built wheel, such as git+file:///path/to/checkout, and
$INSTALL_PYTHON another Python.
"""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import rheumdash
from rheumdash.paths import HOME, SAMPLE_PATIENTS
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.driver import Dashboard, serve

PATIENT = SAMPLE_PATIENTS / "ra_older_on_steroids.json"


def run(*command, cwd, code=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    if not (source := os.environ.get("INSTALL_FROM")):
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", HOME, cwd=folder)
        [source] = folder.glob("*.whl")
    run(os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", "environment", cwd=folder)
    run(folder / "environment/bin/pip", "install", "--no-compile", source, cwd=folder)
    # Only the modules in use are compiled, and only once.
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield folder / "environment"


@pytest.fixture(scope="module")
def command(environment):
    return environment / "bin" / "rheumdash"


def test_every_file_is_installed(environment):
    [package] = environment.glob("lib/*/site-packages/rheumdash")
    beside = ("app.py", "pages", "artifacts", "sample_patients", ".streamlit")
    paths = map(Path, run("git", "ls-files", "rheumdash", *beside, cwd=HOME).stdout.splitlines())
    places = [(package.parent if path.parts[0] == "rheumdash" else package / "home") / path for path in paths]
    assert len(places) > 100
    assert [place for place in places if not place.is_file()] == []


def test_predict_and_report_give_what_the_checkout_does(command, tmp_path):
    [result] = json.loads(run(command, "predict", PATIENT, "--format=json", "--explain", cwd=tmp_path).stdout)
    [due] = rheumdash.predict(PATIENT)
    for drug, figures in due["infection"]["drugs"].items():
        assert result["infection"]["drugs"][drug]["risk"] == pytest.approx(figures["risk"])
    assert result["mortality"]["survival"] == pytest.approx(due["mortality"]["survival"])

    run(command, "report", PATIENT, "--out", "record.pdf", cwd=tmp_path)
    assert "in 100" in PdfReader(tmp_path / "record.pdf").pages[0].extract_text()


def test_training_says_how_to_add_it(command, tmp_path):
    run(command, "simulate", "tnfi_response", "--n", "300", "--out", "cohort.csv", cwd=tmp_path)
    refusal = run(
        command, "train", "tnfi_response", "cohort.csv", "--out", "own", cwd=tmp_path, code=2
    ).stderr
    assert re.search(r"pip install .*\[train\]", refusal)
    assert "Traceback" not in refusal


def test_every_page_is_served_with_its_theme(command, browser, tmp_path):  # noqa: F811
    with (
        serve(tmp_path, [command, "--no-browser", "--port"]) as server,
        closing(Dashboard(browser, server.url, color_scheme="dark")) as user,
    ):
        expect(user.page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(17, 24, 29)")
        assert len(user.titles()) == len(list((HOME / "pages").glob("*.py")))
        for title in user.titles():
            user.go(title)
            expect(user.banner).to_contain_text("Fictional sample")
            assert not user.page.get_by_test_id("stException").count(), server.log.read_text()
            if title in ("Drug choice", "TNFi response", "Mortality", "Flare"):
                expect(user.answer).to_contain_text("in 100 people like this")
        user.go("Drug choice")
        assert PdfReader(io.BytesIO(user.download("PDF for the record"))).pages
        assert not user.outside_requests
    assert "Traceback" not in server.log.read_text()
