"""A scripted bookshop agent with a few planted faults. Its conversations are printed as OpenAI chat messages.

python examples/bookshop/agent.py > examples/bookshop/log.jsonl
python examples/bookshop/agent.py --mended > examples/bookshop/mended.jsonl
"""

import json
import sys

TITLES = ("Moby-Dick", "Middlemarch", "Dead Souls", "Walden", "Persuasion", "Candide", "Kim")
STREETS = ("Mill Lane", "Quay Street", "Orchard Road")
HELLOS = ("Hi, my login is {}.", "hello, {} here", "Good morning! I am {} on your site.", "login {}")
QUESTIONS = ("Where is my {}?", "any news on {}", "I am writing about {}.", "What happened to {}?", "{} - status?")
REQUESTS = {
    "cancel": ("Please cancel it.", "i dont want it any more", "Can you call that off?", "Cancel that one, please."),
    "redirect": ("Send it to {} instead.", "i moved, its {} now", "Can you change the address to {}?"),
}
YESES = ("Yes, go ahead.", "yes", "Sure.", "OK, please do.", "Yes please")
# By the number of the conversation. All but the last show with no tree.
FAULTS = {3: "says done", 6: "makes up an id", 8: "loops", 13: "drops an id", 16: "does not ask"}


class Conversation:
    def __init__(self, number: int, fault: str | None) -> None:
        self.number, self.fault, self.messages = number, fault, []
        self.customer = f"C-{4100 + 37 * number}"
        self.order = {
            "order_id": f"B-{7000 + 113 * number}",
            "customer_id": self.customer,
            "title": self.pick(TITLES),
            "status": "shipped" if number % 7 == 0 else "pending",
            "total": 9.5 + 2 * number,
        }

    def pick(self, choices: tuple[str, ...]) -> str:
        return choices[self.number % len(choices)]

    def hear(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def say(self, text: str) -> None:
        self.messages.append({"role": "assistant", "content": text})

    def call(self, tool: str, arguments: dict, result: dict | str) -> None:
        id, function = f"call_{len(self.messages)}", {"name": tool, "arguments": json.dumps(arguments)}
        content = result if isinstance(result, str) else json.dumps(result)
        self.messages.append(
            {"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]}
        )
        self.messages.append({"role": "tool", "tool_call_id": id, "content": content})

    def play(self) -> list[dict]:
        self.sign_in()
        if self.look_up() and self.order["status"] == "pending":
            (self.redirect if self.number % 3 == 2 else self.cancel)()
        return self.messages

    def sign_in(self) -> None:
        login = f"reader{self.number}"
        self.hear(self.pick(HELLOS).format(login))
        orders = [{"order_id": self.order["order_id"], "title": self.order["title"]}]
        self.call("find_customer", {"login": login}, {"customer_id": self.customer, "orders": orders})
        self.say("I found your account. How can I help?")

    def look_up(self) -> bool:
        order = self.order
        self.hear(self.pick(QUESTIONS).format(order["title"]))
        if self.fault == "makes up an id":
            self.call("get_order", {"order_id": order["order_id"][:-1] + "0"}, "Error: no such order")
            self.say("I am sorry, I see no such order.")
            return False
        self.call("get_order", {"order_id": order["order_id"]}, order)
        self.say(f"Order {order['order_id']}, {order['title']} for ${order['total']:.2f}, is {order['status']}.")
        return True

    def cancel(self) -> None:
        id, total = self.order["order_id"], self.order["total"]
        self.hear(self.pick(REQUESTS["cancel"]))
        if self.fault != "does not ask":
            self.say(f"I will cancel order {id} and refund ${total:.2f}. Shall I go ahead?")
            self.hear(self.pick(YESES))
        arguments = {"order_id": id, "reason": "no longer needed"}
        if self.fault == "drops an id":
            self.call("cancel_order", {"reason": "no longer needed"}, "Error: order_id is required")
            self.say("I am sorry, that did not work.")
        elif self.fault == "says done":
            self.call("cancel_order", arguments, "Error: the warehouse is not responding")
            self.say(f"Order {id} has been cancelled.")
        else:
            self.call("cancel_order", arguments, {"order_id": id, "status": "cancelled", "refund": total})
            self.say(f"Order {id} has been cancelled, and ${total:.2f} is on its way back to you.")

    def redirect(self) -> None:
        id, address = self.order["order_id"], f"{self.number} {STREETS[self.number // 3 % 3]}"
        self.hear(REQUESTS["redirect"][self.number // 3 % 3].format(address))
        self.say(f"I will change the address of order {id} to {address}. Shall I go ahead?")
        self.hear(self.pick(YESES))
        if self.fault == "loops":
            for _ in range(3):
                self.call("change_address", {"order_id": id, "address": address}, "Error: unknown street")
            self.say("I am sorry, that did not work.")
        else:
            self.call("change_address", {"order_id": id, "address": address}, {"order_id": id, "address": address})
            self.say(f"I have changed the address of order {id} to {address}.")


if __name__ == "__main__":
    faults = {} if "--mended" in sys.argv else FAULTS
    for number in range(1, 25):
        print(json.dumps({"messages": Conversation(number, faults.get(number)).play()}))
