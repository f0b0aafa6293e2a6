import json
import re

import pytest

from treeaccept.privacy import is_sensitive, mask, mask_credentials, mask_value

FILLER = "a1B2c3D4e5" * 4  # keys are put together here, so that no scanner takes this file for a leak
KEYS = ["sk-proj-", "ghp_", "github_pat_", "xoxb-", "AIza", "sk_live_", "glpat-", f"eyJ{FILLER}.{FILLER}."]
HIDDEN = [
    *(("use {} now", prefix + FILLER, "secret") for prefix in KEYS),
    ("id {}.", "AKIA" + "A1" * 8, "secret"),
    ("key\n{}\nend", "-----BEGIN RSA {0}-----\nabc\n-----END RSA {0}-----".format("PRIVATE KEY"), "secret"),
    ("Authorization: Bearer {}", "abcdef", "secret"),
    ("sent bearer {}.", "abc123def", "secret"),
    ("sent Basic {}", "dXNlcjpwYXNz", "secret"),
    ("postgres://app:{}@localhost/db", "p@ss", "secret"),
    ("?password={}&user=a", "hunter", "secret"),
    ("X-Api-Key: {}", "abcdef", "secret"),
    ("AWS_SECRET_ACCESS_KEY={}", "ab/cd+ef", "secret"),
    ('{{"api_key": "{}", "n": 1}}', "two words", "secret"),
    ('{{\\"password\\": \\"{}\\"}}', "hunter", "secret"),
    ("my password is {}.", "hunter2", "secret"),
    ("Пароль: {}", "qwerty123", "secret"),
    *(("write to {}.", address, "email") for address in ["a.b+c@mail.example.com", "иван@почта.рф"]),
    *(
        ("call {}, please", number, "phone")
        for number in [
            "+44 20 7946 0958", "+79161234567", "+7 (916) 123-45-67", "8 (495) 123-45-67", "8-916-123-45-67",
            "89161234567", "8 800 555 35 35", "(415) 555-0123", "415-555-0123", "1-800-555-0123", "415.555.0123",
        ]
    ),
    ("1,{},2", "415-555-0123", "phone"),
    ("the phone number is {}.", "01223351880", "phone"),
    *(("card {} 12/25", card, "card") for card in ["4111 1111 1111 1111", "5555555555554444", "3782-822463-10005"]),
]  # fmt: skip
LEFT_ALONE = [
    "the bearer of bad news", "Bearer authentication", "I forgot my password", "Reset your password: click the link",
    "The password is incorrect.", "basic information", "Basic Economy", "Basic PowerPoint", "max_tokens: 500",
    '{"token": null}', "task-management-system-2020", "2020-03-31 18:30:00+03:00", "31.03.2020 10:00",
    "1 234 567,89 ₽", "+1 234 567,89 ₽",
    "+12 500 000", "8 900 000 000", "ИНН 7701234567", "ОГРН 1027700132195", "счёт 40702810400000012345",
    "order 415-555-0123", "INV-2020-000123", "4111 1111 1111 1112", "1585612800000", "v1.2.3", "192.168.100.200",
    "550e8400-e29b-41d4-a716-446655440000", "da39a3ee5e6b4b0d3255bfef95601890afd80709", "react@18.2.0",
    "http://localhost:8000/a@b", "+55.755826, +37.617300",
]  # fmt: skip


@pytest.mark.parametrize(("sentence", "secret", "kind"), HIDDEN)
def test_hidden(sentence, secret, kind):
    masked = mask(sentence.format(secret))
    assert re.sub(r" [0-9a-f]{4}\]", "]", masked) == sentence.format(f"[{kind}]")
    assert mask(masked) == masked
    assert is_sensitive(sentence.format(secret)) and not is_sensitive(masked)


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_left_alone(text):
    assert mask(text) == text


def test_tags_tell_values_apart():
    assert mask("a@example.com") == mask("A@example.com") != mask("b@example.com")
    assert mask("+7 916 123-45-67") == mask("89161234567")


def test_values_are_masked_throughout():
    hidden = {"apiKey": "plain", "phone": 5550123, "paid": [4111111111111111], "ann@example.com": {"password": 9876}}
    masked = mask_value(hidden)
    assert not re.search("plain|5550123|41111|ann@|9876", json.dumps(masked))
    assert mask_value(masked) == masked
    assert mask_value("plain", "access_token").startswith("[secret ")
    kept = {"max_tokens": 5, "hotel": "123456", "phone": "Pixel 8", "token": None, "boarding_pass": "12A", "n": [1.5]}
    assert mask_value(kept) == kept


def test_credentials_alone_can_be_masked():
    masked = mask_credentials({"user": "a@example.com", "phone": "415-555-0123", "h": [{"Authorization": "x"}]})
    assert masked["user"] == "a@example.com" and masked["phone"] == "415-555-0123"
    assert masked["h"][0]["Authorization"].startswith("[secret ")
