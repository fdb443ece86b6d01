"""The concept map that Python programs get: the data, and its pictures. Pillow is loaded only to draw."""

from typing import Self

from conceptatlas.ask.maps import results


class ConceptMap(results.ConceptMap):
    @classmethod
    def of(cls, data: results.ConceptMap) -> Self:
        return cls(**vars(data))

    def to_svg(self) -> str:
        from conceptatlas.show.pictures import maps as pictures

        return pictures.to_svg(self)

    def to_png(self) -> bytes:
        from conceptatlas.show.pictures import maps as pictures

        return pictures.to_png(self)

    def to_dot(self) -> str:
        """Source for Graphviz."""
        from conceptatlas.show.pictures import maps as pictures

        return pictures.to_dot(self)

    def to_mermaid(self) -> str:
        from conceptatlas.show.pictures import maps as pictures

        return pictures.to_mermaid(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()
