"""bpe-lab with one more route, which says what work it has started."""

from starlette.responses import JSONResponse
from starlette.routing import Route


def main():
    from bpe_ui import warm_up
    from bpe_ui.commands import cli
    from bpe_ui.compute.shared import RESULTS
    from bpe_ui.player.routes import ROUTES

    state = {"made": 0, "opened": [], "is_warm": False}
    finish, open_one, open_all = RESULTS._finish, warm_up._open, warm_up._open_all

    def counted(*arguments):
        state["made"] += 1
        finish(*arguments)

    async def noted(view):
        await open_one(view)
        state["opened"].append(view)

    async def to_the_end():
        await open_all()
        state["is_warm"] = True

    RESULTS._finish, warm_up._open, warm_up._open_all = counted, noted, to_the_end
    ROUTES.append(Route("/lab/state", lambda request: JSONResponse(state)))
    cli.main()
