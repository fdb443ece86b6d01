"""What the routes' parameters and bodies have in common."""

from typing import IO, Annotated

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema
from werkzeug.datastructures import FileStorage

from conceptatlas.ask.browse.paging import Window
from conceptatlas_api.http.settings import UPLOAD_FILES

LARGEST_PAGE = 200

Name = Annotated[str, Field(min_length=1, max_length=500)]
Year = Annotated[int, Field(ge=-9999, le=9999)]
Uploads = list[tuple[str, IO[bytes]]]


class Query(BaseModel):
    # A misspelt parameter must not pass for a filter that matched everything.
    model_config = ConfigDict(extra="forbid")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class PostedFiles(BaseModel, arbitrary_types_allowed=True):
    files: list[Annotated[FileStorage, WithJsonSchema({"type": "string", "format": "binary"})]] = Field(
        min_length=1, max_length=UPLOAD_FILES
    )


class Paging(Query):
    offset: int = Field(0, ge=0, le=10_000_000, description="How many items to pass over.")
    limit: int = Field(20, ge=1, le=LARGEST_PAGE, description="The most items to give.")

    @property
    def window(self) -> Window:
        return Window(self.offset, self.limit)
