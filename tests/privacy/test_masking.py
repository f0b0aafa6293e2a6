import json
import re

import pytest

from treeaccept.privacy import KnownSecrets, is_sensitive, mask, mask_credentials, mask_value

FILLER = "a1B2c3D4e5" * 4  # keys are put together here, so that no scanner takes this file for a leak
KEYS = [
    "sk-proj-",
    "ghp_",
    "github_pat_",
    "xoxb-",
    "AIza",
    "sk_live_",
    "glpat-",
    "gsk_",
    "xai-",
    "acme_",
    f"eyJ{FILLER}.{FILLER}.",
]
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
    *(
        (sentence, "swordfish", "secret")
        for sentence in [
            "my password is {}", "The password for the admin account is {}, thanks", "мой пароль {}", "Password: {}.",
            "my passphrase was {} until today", "/maps?q=1&key={}&z=2", "curl -u bob:{} localhost", "x --token {} -v",
            "curl --user 'bob:{}'", "mysql -u root -p{} shop", "API_KEY_V2={}", '{{"password_hash": "{}"}}',
            'set my password to "{}"', "/file?X-Amz-Signature={}",
        ]
    ),
    ("change my password to {}", "hunter2", "secret"),
    *((sentence, "737", "secret") for sentence in ["cvv {}", "CVC: {}.", "the security code is {}"]),
    *(
        (sentence, "4821", "secret")
        for sentence in ["my PIN is {}.", "otp {}", "пин-код {}", "код из смс: {}", '{{"pin": {}}}', "pin={}"]
    ),
    *(
        ("write to {}.", address, "email")
        for address in ["a.b+c@mail.example.com", "иван@почта.рф", "bob%40example.com", "bob [at] example.com"]
    ),
    ("turns/{}.jsonl:3", "bob@example.com", "email"),
    *(
        ("it is {}.", number, "phone")
        for number in [
            "030 12345678", "0151 23456789", "06 12 34 56 78", "06.12.34.56.78", "612 34 56 78", "(11) 96123-4567",
            "090-1234-5678", "0412 345 678", "(02) 9374 4000", "98765 43210", "131 2345 6789", "0532 123 45 67",
            "07911 123456", "06-12345678",
        ]
    ),
    *((sentence, "07911123456", "phone") for sentence in ["call me on {}", "my number is {}"]),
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
    "Your password is now reset", "my password is not working", "The password is case-sensitive",
    "password reset link", "zip code 85034", "2020 2021 2022",
    "Пароль — неверный", "пароль должен быть длиннее", "A day pass is $12.50", "pin 3 items", "auth: failed",
    "The secret is patience", "?keyword=orders&sort_key=name", "author: Ann", "docker run -u 1000:1000",
    "call_2xzbrH6DkKxcu4GnAB2Rdipb", "credit_card_8897086", "item 6117189161", "6117189161",
    "02134-1234", "512 345 678",
    "01.02.2020 10 30", "05-15-2024 1200", "DE89 3704 0044 0532 0130 00", "tracking number 0412 345 678",
    "12 345 678.90", "978-3-16-148410-0", "password: [secret 1c9e]", "logo@2x.png", "a 12-character password",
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


@pytest.mark.parametrize(
    "name",
    """api_key_v2 password_hash auth pin otp cardPin PIN_CODE X-Auth-Token db_pass newPassword2 password_for_db cvv2
    verification_code ssh_key jwt apiKeyOpenAI client_secret_prod пароль""".split(),
)
def test_names_of_secrets(name):
    assert mask_value("plain", name).startswith("[secret ")


@pytest.mark.parametrize(
    "name",
    """author authority shipping keyword max_tokens spin mapping footprint hotpot token_count password_policy api_key_id
    auth_method sort_key zip_code confirmation_code passenger passport session_id secretary pinned order_id""".split(),
)
def test_ordinary_names(name):
    assert mask_value("plain", name) == "plain"


def test_a_known_secret_is_hidden_in_every_spelling():
    state = {"pin": 4821, "password": 'Open "sesame"', "phone": "5550123", "auth": "ok", "otp": "7"}
    known = KnownSecrets(state, '{"api_key": "k-77/x"}', "my passphrase is swordfish")
    pin = mask_value(4821, "pin")
    assert known.mask_value(["4821 it is", "4 8 2 1", {"entered": 4821}]) == [f"{pin} it is", pin, {"entered": pin}]
    for text in ['OPEN "SESAME"', 'Open \\"sesame\\"', "555-0123", "k-77%2Fx", "Swordfish"]:
        assert re.fullmatch(r"a \[\w+ \w{4}\]!", known.mask_value(f"a {text}!")), text
    untouched = "ok, 7 of 148210 cost 48.21 or 4821.50"
    assert known.mask_value(untouched) == untouched


@pytest.mark.parametrize("name", ["address1", "shippingAddress", "street", "address_line_2", "адрес_доставки"])
def test_a_street_is_hidden_under_its_name(name):
    assert re.fullmatch(r"\[address \w{4}\]", mask_value("12 Elm Street", name))
    assert mask_value("12 ELM STREET", name) == mask_value("12 Elm Street", name) != mask_value("14 Elm Street", name)
    assert mask_credentials({name: "12 Elm Street"}) == {name: "12 Elm Street"}


def test_only_the_street_of_an_address_is_hidden():
    shown = mask_value({"address": {"line1": "12 Elm Street", "city": "New York"}, "ip_address": "10.0.0.1"})
    assert shown["address"] == {"line1": mask_value("12 Elm Street", "street"), "city": "New York"}
    assert shown["ip_address"] == "10.0.0.1"
    assert mask_value(shown) == shown
    assert "vault" not in str(mask_value({"credentials": {"address": "vault"}, "api_key_address": "vault"}))


@pytest.mark.parametrize(
    ("address", "street"), [("12 Elm Street, Austin, TX 78701", "12 elm street"), ("Москва, Лесная, 5", "Лесная, 5")]
)
def test_a_known_street_is_hidden_without_its_city(address, street):
    assert re.fullmatch(r"to \[address \w{4}\]!", KnownSecrets({"address": address}).mask_value(f"to {street}!"))


def test_the_tag_of_a_pin_fits_hundreds_of_others():
    tags = [mask_value(f"{pin:04}", "pin") for pin in range(10_000)]
    assert min(map(tags.count, set(tags))) > 300


@pytest.mark.parametrize(
    ("opening", "remark"),
    [
        ("Mi contraseña es", "incorrecta"),
        ("Mein Passwort ist", "falsch"),
        ("Mon mot de passe est", "erroné"),
        ("Minha senha é", "incorreta"),
    ],
)
def test_a_password_is_masked_in_each_language_that_has_a_pack(opening, remark):
    assert "girasol" not in mask(f"{opening} girasol")
    assert mask(f"{opening} {remark}") == f"{opening} {remark}"


@pytest.mark.parametrize(
    ("kind", "value", "keys"),
    [
        ("birth", "1990-04-05", "fechaNacimiento Geburtsdatum date_de_naissance data_de_nascimento дата_рождения"),
        ("name", "Ana Ruiz", "apellidos nombre_del_cliente nachname kundenname prénom nome_completo имя_клиента ФИО"),
        ("name", "Ana Ruiz", "cliente passport_holder bank_account_holder"),
        ("id", "55019283", "dni_cliente numero_de_cuenta kontonummer numéro_de_passeport cpf номер_паспорта"),
    ],
)
def test_personal_keys_of_each_language_that_has_a_pack(kind, value, keys):
    assert [key for key in keys.split() if not mask_value(value, key).startswith(f"[{kind} ")] == []


@pytest.mark.parametrize(
    "key", "nombre nombre_producto nom_hotel nome produktname bestellnummer fecha_de_entrega номер_заказа".split()
)
def test_ordinary_keys_of_those_languages(key):
    for value in ("Gran Via", "2020-03-31"):
        assert mask_value({key: value}) == {key: value}


@pytest.mark.parametrize("record", [{"nombre": "Ana", "apellido": "Ruiz"}, {"nom": "Ruiz", "prenom": "Ana"}])
def test_a_name_beside_its_other_part_is_a_persons(record):
    assert not re.search("Ana|Ruiz", str(mask_value(record)))


@pytest.mark.parametrize(
    "said", ["mi fecha de nacimiento es 05/04/1990", "Geburtsdatum: 05.04.1990", "Фамилия: Петрова", "Prénom : Élodie"]
)
def test_a_text_may_label_personal_data_in_those_languages(said):
    assert said.split()[-1] not in KnownSecrets(said).mask_value(said)


def test_a_whole_name_has_one_tag_in_a_record_and_in_talk():
    record = {"customer_name": "Jane Miller"}
    known = KnownSecrets(record)
    assert known.mask_value("I am Jane Miller.") == f"I am {known.mask_value(record)['customer_name']}."
