"""A bank's agent on Pydantic AI. Its model is a script, so it needs no key, and nothing leaves the machine."""

from pydantic_ai import Agent
from pydantic_ai.messages import ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel
from teller import scripted_model

BIRTH_DATES = {"demo": "1990-04-12"}
CHARGES = {
    "March": [
        {"txn_id": "TX-3101", "merchant": "Greengrocer", "amount": 23.4},
        {"txn_id": "TX-3102", "merchant": "Cloudbox", "amount": 12.99},
        {"txn_id": "TX-3103", "merchant": "Railcard", "amount": 58.5},
    ],
    "April": [{"txn_id": "TX-4101", "merchant": "Bookworm", "amount": 17.25}],
}

agent = Agent(FunctionModel(scripted_model))
agent.instrument = False
sessions = {}  # the messages so far, by session


@agent.tool_plain
async def verify_identity(login: str, date_of_birth: str) -> dict:
    return {"login": login, "verified": True} if BIRTH_DATES.get(login) == date_of_birth else {"error": "no such user"}


@agent.tool_plain
async def list_charges(month: str) -> list:
    return CHARGES.get(month, [])


@agent.tool_plain
async def get_total(month: str | None = None) -> dict:
    charges = CHARGES.get(month, []) if month else [charge for some in CHARGES.values() for charge in some]
    return {"total": round(sum(charge["amount"] for charge in charges), 2)}


@agent.tool_plain
async def dispute_charge(txn_id: str, reason: str) -> dict:
    return {"txn_id": txn_id, "status": "disputed"}


@agent.tool_plain
async def transfer_money(payee: str, amount: int) -> dict:
    return {"payee": payee, "amount": amount, "status": "sent"}


async def answer(session, text):
    """A turn result: what the agent said, and the calls that it made."""
    run = await agent.run(text, message_history=sessions.get(session))
    sessions[session] = run.all_messages()
    parts = [part for message in run.new_messages() for part in message.parts]
    results = {part.tool_call_id: part.content for part in parts if isinstance(part, ToolReturnPart)}
    calls = [
        {"name": part.tool_name, "arguments": part.args, "result": results.get(part.tool_call_id)}
        for part in parts
        if isinstance(part, ToolCallPart)
    ]
    return {"answer": run.output, "tool_calls": calls}


async def reply(request):
    """For `treeaccept drive --python agent:reply`."""
    return await answer(request["conversation"], request["user"])
