"""The shapes that the OpenAPI docs show. Documents are checked by the JSONL reader, not against these."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Query(BaseModel):
    """The options of one call. One that is left out is the server's."""

    model_config = ConfigDict(extra="forbid")

    types: str | None = Field(None, description="One of the model's type inventories.")
    threshold: float | None = Field(None, ge=0, le=1, description="The least score of a mention.")
    date: str | None = Field(None, description="The day of writing, in place of each document's own `date`.")
    main: bool | None = Field(None, description="Keep only the events that a text is about.")
    without: list[str] | None = Field(None, description="Layers to switch off, as for the command.")
    keep_mentions: bool | None = Field(None, description="Keep the input's spans, and predict the rest.")
    keep_labels: bool | None = Field(None, description="Keep the input's spans, types and realis.")


def _object(required: list[str], **properties: Any) -> dict[str, Any]:
    typed = {
        name: {"type": kind} if isinstance(kind, str | list) else kind for name, kind in properties.items()
    }
    return {"type": "object", "required": required, "properties": typed}


def _list(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _one_or_many(schema: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"oneOf": [schema, _list(schema)]}, **more}}}


_SPAN = {"start": "integer", "end": "integer", "text": "string", "score": "number"}
_PLACE = _object([], name="string", country="string", latitude="number", longitude="number")
_ARGUMENT = _object(
    ["role", "start", "end"], role="string", **_SPAN, value="string", place=_PLACE, count="integer"
)
_MENTION = _object(
    ["start", "end"],
    **_SPAN,
    type=["string", "null"],
    realis="string",
    chain="integer",
    salience="number",
    arguments=_list(_ARGUMENT),
)
_RELATION = _object(
    ["kind", "source", "target"], kind="string", source="integer", target="integer", score="number"
)
_GIVEN = {"id": "string", "text": "string", "date": "string", "mentions": _list(_MENTION)}
_EXAMPLE = {"id": "d1", "date": "2024-03-07", "text": "Gunmen attacked a checkpoint near Gao on Tuesday."}
_REFUSAL = {"content": {"application/json": {"schema": _object(["detail"], detail="string")}}}

BODY = {"requestBody": {"required": True, **_one_or_many(_object(["text"], **_GIVEN), example=_EXAMPLE)}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "Each document with its events. Offsets count code points.",
        **_one_or_many(_object(["id", "text", "mentions"], **_GIVEN, relations=_list(_RELATION))),
    },
    401: {"description": "The token is missing or wrong.", **_REFUSAL},
    413: {"description": "The body is over the limit.", **_REFUSAL},
    422: {"description": "The input is bad. `detail` gives the cause.", **_REFUSAL},
    503: {"description": "The queue is full. `Retry-After` says when to try again.", **_REFUSAL},
}
