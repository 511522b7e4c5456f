import pytest
from django.core import mail
from django.core.exceptions import ImproperlyConfigured

from assistant.redaction import without_keys
from assistant.site.mailers import mailers_at


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail.test", ("mail.test", 25, None, None, False, False)),
        ("smtp+tls://a%40b.test:p%2Fw@mail.test", ("mail.test", 587, "a@b.test", "p/w", True, False)),
        ("smtp+ssl://a:b@mail.test:2465", ("mail.test", 2465, "a", "b", False, True)),
    ],
)
def test_the_url_names_the_server(settings, url, expected):
    settings.MAILERS = mailers_at(url)
    server = mail.mailers.default
    assert (server.host, server.port, server.username, server.password, server.use_tls, server.use_ssl) == expected


@pytest.mark.parametrize("url", ["mail.test", "smtp://", "https://mail.test"])
def test_a_url_that_names_no_server_is_refused(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL"):
        mailers_at(url)


def test_its_password_is_hidden_from_traces(settings):
    settings.MAILERS = mailers_at("smtp://a:long%20password@mail.test")
    assert without_keys("refused long password") == "refused [hidden]"
