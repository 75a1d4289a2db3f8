"""The manual pages say what the programs' --help says."""
import re
from collections.abc import Iterator

import pytest
import update

from programs import BIN, run
from shell import needs, output_of

each_page = pytest.mark.parametrize("page", update.PAGES, ids=lambda page: page.name)


def helps(program: str, *command: str) -> Iterator[tuple[str, str]]:
    """The words and the help of each command that is not a group. This shares no code with update.py."""
    text = run(program, *command, "--help").stdout
    members = re.findall(r"^  (\w\S*)", text.partition("Subcommands:")[2], re.MULTILINE)
    if not command or not members:
        yield " ".join([program, *command]), text
    for member in members:
        yield from helps(program, *command, member)


@each_page
def test_page_is_up_to_date(page):
    assert page.read_text() == update.updated(page, BIN), f"run: packaging/man/update.py {BIN}"


@each_page
def test_hand_written_parts_name_only_real_options(page):
    written = re.sub(f"{re.escape(update.BEGIN)}.*{re.escape(update.END)}", "", page.read_text(), flags=re.DOTALL)
    named = set(re.findall(r"--[\w-]+", written.replace(r"\-", "-")))
    assert named and named <= {name for _, text in helps(page.stem) for name in re.findall(r"--[\w-]+", text)}


@needs("mandoc")
@each_page
def test_installed_page_shows_every_option_under_its_command(prefix, page):
    installed = prefix / "share/man/man1" / page.name
    assert output_of("mandoc", "-Tlint", "-Wwarning", installed) == ""
    shown = re.sub(".\b", "", output_of("mandoc", "-Tascii", "-Owidth=300", installed))
    parts = re.split(r"^ {0,3}(?=\S)", shown, flags=re.MULTILINE)
    for command, text in helps(page.stem):
        heading = "OPTIONS" if command == page.stem else command
        [part] = [part for part in parts if re.match(rf"{heading}( [A-Z\[].*)?\n", part)]
        for option in set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) - {"--help"}:
            assert re.search(rf"^ +(-\w, )?{option}[ ,\n]", part, re.MULTILINE), f"{command} {option}"
