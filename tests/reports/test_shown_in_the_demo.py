import re

from selectolax.lexbor import LexborHTMLParser

from pbem.resources import TEMPLATES


def test_the_demos_own_styles_reach_no_part_of_a_mail(gallery):
    sheet = re.sub(r"/\*.*?\*/", "", (TEMPLATES / "demo" / "site.css").read_text("utf-8"))
    rules = [each for each in re.findall(r"([^{}]+){", sheet) if "@" not in each]
    # The parser knows no states and no pseudo-elements.
    rules = [re.sub(r":(:after|hover|target)", "", each).strip() for each in rules]
    bodies = [LexborHTMLParser(mail.html).css_first(".mail") for mail in gallery[1].values()]
    assert len(rules) > 50
    assert [rule for rule in rules if any(body.css(rule) for body in bodies)] == []
