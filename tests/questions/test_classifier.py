from pbem.orders.questions.classifier import Classifier

FRUIT, TOOL, TOWN = range(3)
EXAMPLES = [
    ({"ripe": 1, "the": 1}, FRUIT),
    ({"sweet": 1, "the": 1}, FRUIT),
    ({"sharp": 1, "the": 1}, TOOL),
    ({"busy": 1, "the": 1}, TOWN),
]


def test_a_telling_feature_outweighs_a_common_one():
    chances = Classifier(EXAMPLES).chances({"sharp": 1, "the": 1}, range(3))
    assert chances[TOOL] > 0.9


def test_only_the_labels_that_are_open_share_the_chance():
    assert Classifier(EXAMPLES).chances({"sharp": 1}, [FRUIT]) == {FRUIT: 1}


def test_unseen_features_make_it_less_sure():
    classifier, noise = Classifier(EXAMPLES), {str(n): 1 for n in range(20)}
    sure, unsure = (classifier.chances({"sharp": 1} | each, range(3))[TOOL] for each in ({}, noise))
    assert unsure < sure


def test_no_features_favour_no_label():
    assert set(Classifier(EXAMPLES).chances({}, range(2)).values()) == {0.5}
