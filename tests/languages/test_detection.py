import pytest

from treeaccept.languages import language
from treeaccept.languages.detection import conversation_language
from treeaccept.text import Doc


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Your order has shipped."),
        ("en", "I'd like a flight from Los Angeles to Las Vegas"),
        ("en", "Los Angeles"),
        ("en", "I am interested in jazz"),
        ("en", "Solve for y: n * c + d"),
        ("en", "Order A-100 cancelled."),
        ("en", "The supplier is ООО «Ромашка»."),
        ("en", "Your table at 北京烤鸭 is booked for 7 pm."),
        ("en", "Dose: 5 μg"),
        ("en", "José María de la Cruz is the owner of this account."),
        ("ru", "Ваш iPhone 15 Pro Max отправлен."),
        ("ru", "Запустите `git rebase --onto the main`"),
        ("ru", "Да"),
        ("ru", "На конец года премии распределились так"),
        ("es", "Su pedido ha sido cancelado."),
        ("es", "¿Cuál es el estado de mi pedido?"),
        ("de", "Ihre Bestellung wurde storniert."),
        ("fr", "J'ai annulé votre commande."),
        ("pt", "O seu pedido foi cancelado."),
    ],
)
def test_a_text_tells_its_language(code, text):
    assert Doc(text).language.code == code


@pytest.mark.parametrize(
    "text",
    [
        "Il suo ordine è stato annullato.",
        "Uw bestelling is geannuleerd en het geld komt terug.",
        "Twoje zamówienie zostało anulowane.",
        "Ваше замовлення скасовано, кошти повернуться на рахунок від банку.",
        "Поръчката ви е отменена и парите ще се върнат.",
        "送料は1200円です",
        "您的订单A-100已取消。",
        "تم إلغاء طلبك",
        "Siparişiniz iptal edildi ve ücret iade edilecek.",
        "Agizo lako limeghairiwa kwa sababu bidhaa haipatikani dukani kwetu leo.",
    ],
)
def test_another_language_has_no_pack(text):
    assert not Doc(text).language.has_pack


@pytest.mark.parametrize("text", ["OK", "No", "A-100", "Madrid", ""])
@pytest.mark.parametrize("code", ["es", "ru", "it", "cjk"])
def test_a_short_text_takes_the_language_of_its_conversation(text, code):
    assert Doc(text, fallback=lambda: language(code)).language.code == code


def test_a_text_that_tells_does_not_ask_its_conversation():
    assert Doc("Yes, please do that.", fallback=lambda: 1 / 0).language.code == "en"


def test_the_language_that_a_project_gives_comes_first():
    assert Doc("Your order has shipped.", language("es")).sentences[0].language.code == "es"


@pytest.mark.parametrize(
    "texts",
    [
        ["Quin és el preu de la reserva?", "El pagament no es va completar.", "No hi ha cap vol disponible."],
        ["Posso avere una fattura?", "La prenotazione non esiste.", "Non ci sono voli."],
        ["Kan ik een factuur krijgen?", "Bestelling is geannuleerd.", "Betaling was helaas mislukt."],
        ["Non hai ningunha reserva co seu nome.", "A reserva está confirmada para dúas persoas."],
    ],
)
def test_a_close_relative_of_a_pack_is_not_read_by_that_pack(texts):
    around = conversation_language(texts)
    assert not any(Doc(text, fallback=lambda: around).language.has_pack for text in texts)


def test_a_conversation_has_the_language_of_most_of_its_texts():
    texts = ["Hello, how can I help you?", "Quiero cancelar el pedido", None, "Su pedido ha sido cancelado.", "OK"]
    assert conversation_language(texts).code == "es"


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("es", ["¿Cuánto cuesta mi pedido?", "Su pedido cuesta cuarenta euros."]),
        ("fr", ["Combien coûte ma commande ?", "Votre commande coûte quarante euros."]),
        ("en", ["Hotels near Café de Flore", "Hôtel Bel Ami, 4 stars"]),
        ("en", ["One café au lait", "One café au lait is ready"]),
    ],
)
def test_texts_that_are_too_short_alone_tell_their_language_together(code, texts):
    assert conversation_language(texts).code == code
