import pytest

from treeaccept.languages.key_words import key_words


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("i (?:think|believe)", {"think", "believe"}),
        ("colou?rs?", {"color", "colors", "colour", "colours"}),
        ("s[aá]bado", {"sabado", "sábado"}),
        (r"in \w+ days", {"days"}),
        (r"approx(?:imately|\.)", {"approximately", "approx"}),
        ("(?<!last )quarter(?= (?:to|till))", {"quarter"}),
    ],
)
def test_each_spelling_gives_its_longest_word(pattern, words):
    assert key_words([pattern]) == words


@pytest.mark.parametrize("pattern", [r"translat\w+", "u+m+", "[a-z]ed", "o.clock", "(?:ha)+", "%", "yes|\\d+"])
def test_a_pattern_with_no_whole_word_may_match_any_text(pattern):
    assert key_words(["no", pattern]) is None
