"""An entry in the table of operations. Its schemas come from its function's signature."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, Field, create_model

from agent_api.schemas import plain_input_schema, shortened, without, without_references
from contexts.core.access import Access, Level
from contexts.core.arguments import Arguments
from contexts.core.results import Result

# Parameters that `invoke` supplies, and callers cannot.
_NOT_ARGUMENTS = ("access", "vector")

# Descriptions of the arguments that mean the same in every operation.
_COMMON_ARGUMENTS = {
    "source": "A source id, such as profile or career.",
    "slug": "The page's name within its source.",
    "viewer_tier": "Show only what this audience may see: public, recruiter, friend or private.",
    "limit": "The most entries to return.",
    "cursor": "The next_cursor of the previous answer.",
}

_PLACEHOLDER = re.compile(r"\{(\w+)(:path)?\}")


@dataclass(frozen=True)
class Route:
    """Written as `GET /pages/{source}`. A `{name:path}` may hold slashes."""

    method: str
    template: str

    @property
    def path(self) -> str:
        return _PLACEHOLDER.sub(r"{\1}", self.template)

    @property
    def parameters(self) -> list[str]:
        return [name for name, _slashes in _PLACEHOLDER.findall(self.template)]

    @property
    def pattern(self) -> str:
        return _PLACEHOLDER.sub(lambda part: f"(?P<{part[1]}>{'.+?' if part[2] else '[^/]+'})", self.template)


@dataclass(frozen=True)
class Upload:
    """Over HTTP, a multipart file `field` can stand in for a base64 `argument`, and for `filename`."""

    field: str
    argument: str


@dataclass(frozen=True, eq=False)
class Operation:
    function: Callable[..., Result]
    # One route, or several joined by ", ".
    http: str
    description: str
    # The level that a grant needs in some source. The function checks the source in question.
    needs: Level = Level.READ
    # In `tools/list` without the `all_tools` flag.
    listed: bool = False
    # Seldom needed by a model, so shown only with `all_tools`. They are accepted either way.
    unlisted_arguments: Collection[str] = ()
    # Set it where `needs` would mislead: a read that needs `write`, or a write that a flag permits.
    writes: bool | None = None
    destroys: bool = False
    # The `project_facts` flag permits it too.
    changes_facts: bool = False
    needs_site_write: bool = False
    owner_only: bool = False
    needs_recent_sign_in: bool = False
    # The argument whose embedding the function takes as `vector`.
    embeds: str | None = None
    explains: Mapping[str, str] = field(default_factory=dict)
    # Other spellings of arguments: {spelling: name}.
    aliases: Mapping[str, str] = field(default_factory=dict)
    upload: Upload | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def read_only(self) -> bool:
        return self.needs <= Level.READ if self.writes is None else not self.writes

    @property
    def routes(self) -> list[Route]:
        return [Route(*route.split(" ")) for route in self.http.split(", ")]

    def permits(self, access: Access) -> bool:
        if self.owner_only:
            return access.is_owner
        if self.needs_site_write:
            return access.site_write
        if self.changes_facts:
            access = access.for_project_facts()
        return self.needs <= Level.READ or access.highest_level >= self.needs

    def is_listed_for(self, access: Access) -> bool:
        return self.permits(access) and (self.listed or self.needs_site_write or access.all_tools)

    @cached_property
    def arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name not in _NOT_ARGUMENTS:
                # `from_` is how Python has to spell `from`.
                public_name = name.removesuffix("_")
                about = Field(
                    alias=public_name, description=self.explains.get(public_name) or _COMMON_ARGUMENTS.get(public_name)
                )
                default = ... if parameter.default is parameter.empty else parameter.default
                fields[name] = (Annotated[hints[name], about], default)
        return create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return plain_input_schema(self.arguments.model_json_schema())

    @cached_property
    def short_input_schema(self) -> dict[str, Any]:
        """For the default tool list, which every conversation pays for in tokens."""
        properties = {
            name: part if name in self.explains else without(part, "description")
            for name, part in self.input_schema["properties"].items()
            if name not in self.unlisted_arguments
        }
        return shortened(self.input_schema | {"properties": properties})

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        result: type[Result] = get_type_hints(self.function)["return"]
        return without_references(result.model_json_schema(mode="serialization"))
