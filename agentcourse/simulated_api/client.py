"""A real client, whose HTTP requests never leave the process."""

import json
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from agentcourse.real.notice import Notice
from agentcourse.simulated_api import chat, responses, streams
from agentcourse.simulated_api.answering import Answering
from agentcourse.simulated_api.rules import Body, Refused
from agentlib import ModelError
from agentlib.i18n import _
from agentlib.messages import Model
from agentlib.models import PracticeModel, get_model
from agentlib.models.served.connection import http_library
from agentlib.models.served.server import ServedModel
from agentlib.models.streaming import unheard
from agentlib.support.replies import model_label
from agentlib.views.wording import sourced

if TYPE_CHECKING:
    from openai import OpenAI

APIS = {"/v1/chat/completions": chat, "/v1/responses": responses}


def practice_client(model: Model | None = None) -> "OpenAI":
    """An `openai.OpenAI` whose Chat and Responses calls the practice model answers, or `model`."""
    import openai  # slow to load

    answering, http = Answering(model or PracticeModel()), http_library()

    class Unrecorded(Notice, openai.OpenAIError):
        """Version 2 of the SDK takes any error but its own for a broken connection."""

    def handle(request: Any) -> Any:
        try:
            status, body = serve(answering, request.url.path, request.read())
        except Notice as notice:
            raise Unrecorded(str(notice)) from None
        if status == 200 and (asked := json.loads(request.content)).get("stream"):
            headers = {"content-type": "text/event-stream"}
            return http.Response(status, headers=headers, content=streams.as_sent(body, asked))
        return http.Response(status, json=body)

    client = openai.OpenAI(
        base_url="http://practice.invalid/v1",
        api_key="no-key-needed",
        http_client=http.Client(transport=http.MockTransport(handle)),
        max_retries=0,
    )
    _loaded = client.chat, client.responses  # now, and not in the middle of a check
    vars(client)["label"] = model_label(answering.model)
    return client


def get_client() -> tuple["OpenAI", str]:
    """A client and a model's name, for whatever AGENTLIB_MODEL names."""
    model = get_model()
    if isinstance(model, ServedModel):
        return model.client, model.name
    return practice_client(model), model_label(model)


def serve(answering: Answering, path: str, content: bytes) -> tuple[int, Body]:
    if path not in APIS:
        return 404, Refused(_("This simulation has only Chat Completions and Responses.")).body
    body = json.loads(content or "{}")
    try:
        messages, specs = APIS[path].read(body)
        with unheard() if body.get("stream") else nullcontext():  # the stream will bring the text
            answer = answering(messages, specs, body)
    except Refused as refused:
        return 400, refused.body
    except Notice:  # nothing is wrong with the request, so this is no 400
        raise
    except ModelError as error:
        return 400, Refused(str(error)).body
    return 200, APIS[path].write(answer, body, sourced(answer.label, answer.reply))
