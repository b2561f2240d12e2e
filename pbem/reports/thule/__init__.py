"""Decides what Thule's mails say. Its layouts call these functions as `outline`.

They also build commands from `commands`, `master` and `orders`, so that a button needs no wording.
"""

from pbem.games.thule import orders
from pbem.orders import commands, master
from pbem.reports.thule.battles import colour_of, default_of, outcome_of, own_battle, side_of
from pbem.reports.thule.gazette import deeds_of, epilogue_of, race_of, recap_of, tied_leaders
from pbem.reports.thule.island_map import lay_out
from pbem.reports.thule.news import news_of, report_of
from pbem.reports.thule.options import leftovers_of, options_of, plan_of
from pbem.reports.thule.receipts import counted_as, moment_of, story_use
from pbem.reports.thule.rulings import rulings_for
from pbem.reports.thule.sheet import sheet_of, suggested_orders
from pbem.reports.thule.status import free_land, status_of
from pbem.reports.thule.subject import subject_of
from pbem.reports.thule.todo import todo_of

__all__ = [
    "colour_of", "commands", "counted_as", "deeds_of", "default_of", "epilogue_of", "free_land",
    "lay_out", "leftovers_of", "master", "moment_of", "news_of", "options_of", "orders",
    "outcome_of", "own_battle", "plan_of", "race_of", "recap_of", "report_of", "rulings_for",
    "sheet_of", "side_of", "status_of", "story_use", "subject_of", "suggested_orders",
    "tied_leaders", "todo_of",
]  # fmt: skip
