"""A headline with no wording would keep its turn from closing."""

from typing import get_args

import pytest

from pbem.reports.astartes.report import HeadlineKind
from pbem.reports.catalogue import Catalogue
from pbem.resources import locales_of, templates_in


@pytest.mark.parametrize("locale", locales_of("astartes"))
@pytest.mark.parametrize("kind", get_args(HeadlineKind))
def test_each_headline_can_lead_a_report_and_its_subject(locale, kind):
    catalogue = Catalogue([templates_in(locale) / "astartes", templates_in(locale)])
    assert "Aurora" in catalogue.say(f"update.headline.{kind}", planets="Aurora")
    assert "Aurora" in catalogue.say(f"update.subject.news.{kind}", count=1, planet="Aurora")
