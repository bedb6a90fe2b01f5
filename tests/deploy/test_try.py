import pytest


@pytest.fixture
def desktop(machine):
    (machine.checkout / "pyproject.toml").write_text("[project]")
    return machine


def test_it_sets_up_once_and_starts_the_app(desktop):
    asked = desktop.run("try.sh", "--data", "here", PRESENT="libgl1").asked
    (apt,) = (line for line in asked.splitlines() if line.startswith("apt-get install"))
    assert ("libegl1" in apt, "libgl1 " in apt, "sudo" in asked) == (True, False, False)
    assert "--editable .\n" in asked
    assert asked.endswith("clever-companion --data here\n")
    again = desktop.run("try.sh", PRESENT="all").asked
    assert not any(words in again for words in ("apt-get", "-m venv", "pip install"))
    (desktop.checkout / "pyproject.toml").write_text("[project] # changed")
    assert "pip install" in desktop.run("try.sh", PRESENT="all").asked


def test_with_no_screen_it_says_so_and_runs_the_demo_but_other_commands_as_given(desktop):
    result = desktop.run("try.sh", FAIL="has_screen")
    assert "no screen" in result.stderr
    assert result.asked.endswith("clever-companion demo\n")
    assert desktop.run("try.sh", "doctor", FAIL="has_screen").asked.endswith("clever-companion doctor\n")


def test_the_tests_get_their_packages_and_arguments(desktop):
    asked = desktop.run("try.sh", "test", "-k", "dice", USER_ID="1000").asked
    assert all(words in asked for words in ("sudo apt-get update", "chromium", "--editable .[test]"))
    assert asked.endswith("python -m pytest -n auto -k dice\n")


def test_a_failed_pip_is_tried_again_next_time(desktop):
    assert desktop.run("try.sh", FAIL="pip install").returncode == 1
    assert "pip install" in desktop.run("try.sh").asked


def test_what_it_cannot_install_it_names(desktop):
    assert "Python 3.11" in desktop.run("try.sh", FAIL="version_info").stderr
    desktop.remove("sudo")
    assert "As root, run: apt-get install libgl1" in desktop.run("try.sh", USER_ID="1000").stderr
    desktop.remove("apt-get")
    result = desktop.run("try.sh")
    assert (result.returncode, "no apt here" in result.stderr) == (0, True)
