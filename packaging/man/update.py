#!/usr/bin/python3
"""Rewrites the options and commands in each manual page from its program's --help. The rest is written by hand.

    packaging/man/update.py build/bin
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PAGES = sorted(Path(__file__).resolve().parent.glob("*.1"))
BEGIN = '.\\" update.py writes from here\n'
END = '.\\" to here.\n'


@dataclass
class Entry:
    names: list[str]
    value: str  # Such as HOST:PORT; empty for a flag.
    meaning: str


@dataclass
class Help:
    summary: str
    usage: str
    positionals: list[Entry]
    options: list[Entry]
    subcommands: list[Entry]


def parse_entry(line: str) -> Entry:
    heading, _, meaning = line.partition("  ")
    heading, *conditions = re.split(r" (?=Needs:|Excludes:)", heading)
    names, _, value = heading.partition(" ")
    if value.endswith("REQUIRED") and names.startswith("-"):
        conditions.insert(0, "Required")
    value = re.sub(r"UINT:INT in \[(\d+) - (\d+)\]", r"\1..\2", value.removesuffix("REQUIRED").strip())
    return Entry(names.split(","), value, "".join(f"{part}. " for part in [meaning.strip(), *conditions] if part))


def read_help(program: Path, *command: str) -> Help:
    text = subprocess.run([program, *command, "--help"], check=True, stdout=subprocess.PIPE, text=True).stdout
    text = text.replace("\n   ", "   ")  # A long heading has its meaning on the next line.

    def section(title: str) -> list[Entry]:
        lines = re.findall(rf"^{title}:\n((?:  .*\n)+)", text, re.MULTILINE)
        return [parse_entry(line.strip()) for line in "".join(lines).splitlines()]

    summary, usage = text.splitlines()[:2]
    arguments = usage.partition("[OPTIONS]")[2].replace("(1x)", "...")
    return Help(summary, arguments, section("Positionals"), section("Options"), section("Subcommands"))


def escaped(text: str) -> str:
    """As roff, so that a dash or a quote can be pasted into a shell."""
    text = text.strip().replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + text if text.startswith(".") else text


def entry_lines(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        names = ", ".join(rf"\fB{escaped(name)}\fR" for name in entry.names)
        yield ".TP"
        yield names + (rf" \fI{escaped(entry.value)}\fR" if entry.value else "")
        if entry.meaning:
            yield escaped(entry.meaning)


def command_lines(program: Path, *command: str) -> Iterator[str]:
    """A part for the command, or if it is a group, for each of its members."""
    found = read_help(program, *command)
    if found.subcommands:
        for entry in found.subcommands:
            yield from command_lines(program, *command, entry.names[0])
        return
    yield f'.SS "{escaped(" ".join([program.name, *command]) + found.usage)}"'
    yield escaped(found.summary + ".")
    yield from entry_lines(found.positionals + [option for option in found.options if "--help" not in option.names])


def updated(page: Path, programs: Path) -> str:
    program = programs / page.stem
    lines = [".SH OPTIONS", *entry_lines(read_help(program).options), ".SH COMMANDS", *command_lines(program)]
    text = page.read_text()
    return text[:text.index(BEGIN)] + BEGIN + "".join(f"{line}\n" for line in lines) + text[text.index(END):]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for each in PAGES:
        each.write_text(updated(each, Path(sys.argv[1]).resolve()))
