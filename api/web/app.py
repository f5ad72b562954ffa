"""The web application: routes, pages and errors, behind the guard."""

import mimetypes
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from upcard.api.store import NoSuchNightError
from upcard.api.web.context import Site
from upcard.api.web.guard import Guard
from upcard.api.web.routes import (
    camera,
    nights,
    pages,
    phones,
    practice,
    scoreboard,
    season,
    setup,
    show,
    sight,
    tally,
    tape,
)
from upcard.api.web.wire import json_response
from upcard.engine.errors import SettingError, UpcardError


def build_app(site: Site) -> FastAPI:
    app = FastAPIOffline(
        title="Upcard",
        summary="A camera referee and live scoreboard for home blackjack.",
        version=version("upcard"),
        license_info={"name": "AGPL-3.0-only", "identifier": "AGPL-3.0-only"},
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    # Some Windows registries call .js plain text, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=pages.PAGES))  # first: a page asks for dozens of these
    for routes in (scoreboard, nights, setup, practice, camera, sight, tally, show, tape, phones, season, pages):
        app.include_router(routes.router)
    for routes in (show, phones, season):
        app.include_router(routes.guests)
    app.add_middleware(Guard, token=site.token, is_ours=site.network.is_ours)

    @app.exception_handler(UpcardError)
    async def refuse(_: Request, error: UpcardError) -> Response:
        return json_response({"detail": str(error)}, 404 if isinstance(error, NoSuchNightError) else 400)

    @app.exception_handler(SettingError)
    async def refuse_setting(_: Request, error: SettingError) -> Response:
        return json_response({"detail": str(error), "setting": error.setting, "fault": error.fault}, 400)

    @app.exception_handler(RequestValidationError)
    async def refuse_malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][1:]) or first["loc"][0]
        return json_response({"detail": f"{place}: {first['msg']}."[:400]}, 422)

    return app
