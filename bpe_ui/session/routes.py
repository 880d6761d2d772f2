"""What is too large for a page's own connection travels over plain HTTP, by the visit's ticket."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bpe_ui.session import keeping, visits

MAX_INBOX_BYTES = 250_000_000  # more than every kind of upload at its limit
MAX_INBOX_FILES = 5_000


async def _file(request: Request) -> Response:
    visit, name = visits.with_ticket(request.path_params["ticket"]), request.path_params["name"]
    if visit is None:
        return Response("The server no longer knows this visit. Reload the page.", 404)
    if request.method != "PUT":
        content = await run_in_threadpool(keeping.content, visit, name)
        headers = {"Cache-Control": "no-store"}
        return Response(
            content, 404 if content is None else 200, headers, "application/octet-stream"
        )

    data = bytearray()
    room = MAX_INBOX_BYTES - sum(map(len, list(visit.inbox.values())))
    async for chunk in request.stream():
        data += chunk
        if len(data) > room or len(visit.inbox) >= MAX_INBOX_FILES:
            return Response("That is more than one visit can hold. Use smaller files.", 413)
    visit.inbox[name] = bytes(data)
    return Response(status_code=204)


ROUTES = [Route("/lab/visit/{ticket}/{name}", _file, methods=["GET", "PUT"])]
