"""Installs the committed tree as a user would, and runs the demo outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def run(*command, cwd):
    hidden = ("BOWSTRING_JAR", "PYTHONPATH", "PYSPARK_PYTHON")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    finished = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def from_git_url(python, folder):
    return f"git+{ROOT.as_uri()}"


def from_wheel(python, folder):
    # A clone, because Maven would rewrite the jar that other tests have loaded.
    run("git", "clone", "--quiet", ROOT, "clone", cwd=folder)
    run(python, "-m", "pip", "wheel", "--wheel-dir", "dist", "./clone", cwd=folder)
    shutil.rmtree(folder / "clone")
    (wheel,) = (folder / "dist").iterdir()
    return wheel


@pytest.mark.parametrize("requirement", [from_wheel, from_git_url])
def test_installed_package_runs_the_demo(requirement, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True, symlinks=True)
    python = tmp_path / "venv" / "bin" / "python"
    run(python, "-m", "pip", "install", requirement(python, tmp_path), cwd=tmp_path)
    installed = run(python, "-m", "pip", "list", "--format=freeze", cwd=tmp_path)
    assert "bowstring==" in installed
    assert "pyspark" not in installed

    # Lends this environment's PySpark, which is 450 MB to download.
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    site_packages = tmp_path / "venv" / "lib" / version / "site-packages"
    (site_packages / "lent.pth").write_text(sysconfig.get_path("purelib"))

    jar = Path(run(python, "-m", "bowstring", "jar", cwd=tmp_path).strip())
    assert jar.samefile(site_packages / "bowstring" / "bowstring.jar")

    shutil.copy(ROOT / "examples" / "demo.py", tmp_path)
    output = run(python, "demo.py", "--rows", "100000", cwd=tmp_path)
    stock, accelerated = output.split("spark.bowstring.enabled=true")
    assert "MapInArrow" in stock
    assert "Bowstring" not in stock
    assert "BowstringMap" in accelerated
    assert output.endswith("The results match.\n")
