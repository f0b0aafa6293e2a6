"""The agent over HTTP: `python serve.py [PORT]`. /chat takes drive's own request, and the others keep a cookie."""

import json
import secrets
import sys

from agent import answer, reply
from aiohttp import web


async def chat(request):
    return web.json_response(await reply(await request.json()))


async def answer_in_session(request):
    """For a body of {"text": ...}."""
    session = request.cookies.get("session") or secrets.token_hex(8)
    return session, await answer(session, (await request.json())["text"])


async def cookie(request):
    session, result = await answer_in_session(request)
    response = web.json_response(result)
    response.set_cookie("session", session)
    return response


async def stream(request):
    session, result = await answer_in_session(request)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    response.set_cookie("session", session)
    await response.prepare(request)
    first, *words = result["answer"].split(" ")
    for event in [{"answer": first, "tool_calls": result["tool_calls"]}, *({"answer": f" {word}"} for word in words)]:
        await response.write(f"data: {json.dumps(event)}\n\n".encode())
    return response


def application():
    app = web.Application()
    app.add_routes([web.post("/chat", chat), web.post("/cookie", cookie), web.post("/stream", stream)])
    return app


if __name__ == "__main__":
    web.run_app(application(), host="127.0.0.1", port=int(sys.argv[1]) if sys.argv[1:] else 8000)
