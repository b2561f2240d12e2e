"""Decides what Astartes' mails say. Its layouts call these functions as `outline`."""

from pbem.reports.astartes.alliances import (
    joint_invasions,
    pact_reply,
    relations_of,
    reply_to,
    unanswered,
)
from pbem.reports.astartes.battle_story import battle_story
from pbem.reports.astartes.galaxy_map import lay_out
from pbem.reports.astartes.gazette import epilogue_of, gazette_of, revelations
from pbem.reports.astartes.news import news_of, topic_of
from pbem.reports.astartes.planning import has_ordered, ideas_of, task_of, warnings_of, without_ally
from pbem.reports.astartes.report import report_of
from pbem.reports.astartes.sheet import sheet_of, suggested_orders
from pbem.reports.astartes.standing import draft_of, index_of, is_vast, legions_of, sample_orders
from pbem.reports.astartes.throne import throne_threats

__all__ = [
    "battle_story",
    "draft_of",
    "epilogue_of",
    "gazette_of",
    "has_ordered",
    "ideas_of",
    "index_of",
    "is_vast",
    "joint_invasions",
    "lay_out",
    "legions_of",
    "news_of",
    "pact_reply",
    "relations_of",
    "reply_to",
    "report_of",
    "revelations",
    "sample_orders",
    "sheet_of",
    "suggested_orders",
    "task_of",
    "throne_threats",
    "topic_of",
    "unanswered",
    "warnings_of",
    "without_ally",
]  # fmt: skip
