import pytest
from flask.testing import FlaskClient

from conceptatlas_api.http.app import create_app
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.rates import RateLimiter
from conceptatlas_api.http.settings import ServerSettings
from tests.processes import PATIENCE_SECONDS, eventually


class Client(FlaskClient):
    def json(self, path, **parameters):
        response = self.get(f"/api/v1{path}", query_string=parameters)
        assert response.status_code == 200, response.text
        return response.json

    def ended(self, accepted):
        """The job that a response announced, once it is over."""
        assert accepted.status_code == 202, accepted.text
        eventually(lambda: self.get(accepted.location).json["state"] in ("done", "failed"))
        return self.get(accepted.location).json


@pytest.fixture(scope="session")
def client_of():
    """The application in this process, with some settings of `serve`."""

    def client_of(atlas, **choices):
        settings = ServerSettings(
            atlas.path, **{"rate_limit": 0, "cypher_seconds": PATIENCE_SECONDS} | choices
        )
        app = create_app(Context(settings), RateLimiter(settings.rate))
        app.test_client_class = Client
        client = app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {settings.made_token}"
        return client

    return client_of


@pytest.fixture(scope="session")
def client(client_of, example_atlas):
    return client_of(example_atlas, read_only=True)


@pytest.fixture
def own_client(client_of, own_atlas):
    return client_of(own_atlas)


@pytest.fixture(scope="session")
def dependency(example_atlas):
    """A DEPENDS_ON edge between two much used concepts."""
    return example_atlas.cypher(
        "MATCH (a:Concept)-[e:DEPENDS_ON]->(b:Concept) "
        "RETURN a.id AS later, b.id AS earlier, e.reason AS reason, a.documents AS size "
        "ORDER BY size DESC, later, earlier LIMIT 1"
    )[0]
