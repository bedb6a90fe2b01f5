"""Makes `b6dd8b0.zip`: what that release stores, and how it reads that back. Run it with the release's code:

git worktree add ../b6dd8b0 b6dd8b0 && PYTHONPATH=../b6dd8b0 python tests/releases/make_b6dd8b0.py
"""

import io
import json
import shutil
import tempfile
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from random import Random

from companion.chance import random_game
from companion.devices.cameras import LENS_FILE, _store_focus
from companion.storage.library import Library
from companion.virtual_tray import VirtualTray
from companion.web.seating import WATCHING, Seating

from companion import settings
from companion.cli import main
from companion.rules import Setup

GAMES = [  # the set-up, how many events, and facts
    (Setup(("Zoë",)), None, {"dice": "virtual", "hints": "1"}),
    (Setup(("[b]Zoë'骰", "> Bo", "--"), 6, "white"), None, {"computer": "3=hard", "note": "-- ```\u200b"}),
    (Setup(("Ann\u200b", "\u200eAn\u00a0na", "clever-cubed 1", "👩\u200d🚀 ```")), 0, {}),
    (Setup(("A", "B", "C", "D")), None, {"away": "4"}),
    (Setup(("Ann", "Bo")), 40, {}),
]


def printed(*words):
    with redirect_stdout(io.StringIO()) as out:
        assert main([*map(str, words)]) == 0
    return out.getvalue().splitlines()


def make(root):
    data = root / "closed"
    records = {}
    for number, (setup, events, facts) in enumerate(GAMES):
        whole = random_game(setup, Random(number))
        facts = {"id": f"{number:016x}", "date": f"2025-03-0{number + 1}T19:30:00+01:00", **facts}
        records[facts["id"]] = last = replace(whole, events=whole.events[:events], facts=facts)
    library = Library(data)
    for record in records.values():
        library.save(replace(record, events=record.events[:20]) if record is last else record)
    library.set_current(last.facts["id"])
    library.close()

    chosen = settings.Settings("de", "usb", 60, True, 27, 22, 180, "mtdev", 10, True, 8080)
    settings.save(data, chosen)
    replace(VirtualTray(1).profile(), platter_side="top").save(data / "profile.json")
    _store_focus(data / LENS_FILE, 3.25)

    library = Library(data)
    seating = Seating(None, partial(library.put, "phones"))
    for phone, seat in (("first", 2), ("second", WATCHING)):
        seating.sit(phone, seat, dict(enumerate(last.setup.players, 1)))
    seating.remember_hotspot(True)
    library.save(last)
    shutil.copytree(data, root / "switched-off")  # the last moves and the seats are only in the log
    library.close()

    printed("games", "export", "--data", data, "--out", root / "records")
    return {
        "settings": asdict(chosen),
        "secret": seating.secret,
        "list": [*map(json.loads, printed("games", "list", "--json", "--data", data))],
        "records": {
            path.name: json.loads(printed("replay", "--json", path)[0])
            for path in (root / "records").iterdir()
        },
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "as-read.json").write_text(json.dumps(make(Path(folder)), indent=1))
        shutil.make_archive(str(Path(__file__).with_name("b6dd8b0")), "zip", folder)
