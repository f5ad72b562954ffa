import io
import re
import socket
import zipfile
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
from cryptography import x509
from PIL import Image
from support.server import HOME_ADDRESS, Host, needs_home, served

from upcard.api.web import network
from upcard.api.web.certificate import ensure_certificate
from upcard.api.web.routes.scoreboard import qr_response
from upcard.api.web.serving import announce

OPEN_TO_GUESTS = {
    "/api/state",
    "/api/events",
    "/api/rounds",
    "/api/rounds/{number}",
    "/api/pictures/{picture}",
    "/api/guest-code",
    "/api/luck",
    "/api/seat",
    "/api/rounds/{number}/tape",
    "/api/rounds/{number}/tape/{picture}",
    "/api/dealing",
    "/api/show/cards",
}


@pytest.mark.parametrize("authorization", [None, "Bearer wrong", "Bearer ", "Basic {token}", "Bearer {token}x"])
def test_every_write_and_every_view_of_the_camera_needs_the_token(host, guest, authorization):
    before = host.begin("Ana")
    headers = {"authorization": authorization.format(token=host.token).strip()} if authorization else {}
    paths = guest.get("/openapi.json").json()["paths"]
    guarded = [(verb, path) for path in paths for verb in paths[path] if verb != "get" or path not in OPEN_TO_GUESTS]
    guarded.remove(("post", "/api/seat/requests"))  # it only asks the host
    assert {("post", "/api/events"), ("post", "/api/camera/frames"), ("get", "/api/camera/picture")} < set(guarded)
    for verb, path in guarded:
        response = guest.request(verb, re.sub("{.*?}", before["night"], path), headers=headers)
        assert response.status_code == 401, (verb, path)
    assert host.state() == before


def test_a_guest_never_learns_the_token(host, guest):
    host.begin("Ana")
    for path in ("/", "/host", "/me", "/camera", "/api/state", "/openapi.json"):
        assert host.token not in guest.get(path).raise_for_status().text


def test_the_token_outlives_a_restart(tmp_path):
    with served(tmp_path) as first:
        pass
    with served(tmp_path) as again, served(tmp_path / "other") as other:
        assert again.token == first.token != other.token


@pytest.mark.parametrize("name", ["rebound.example", "127.0.0.1.example", "localhost:80@example", HOME_ADDRESS, ""])
def test_another_host_name_is_refused(host, name):
    assert host.get("/api/state", headers={"host": name}).status_code == 400


def test_localhost_is_answered(host):
    assert host.get("/api/state", headers={"host": f"LocalHost:{urlsplit(host.url).port}"}).status_code == 200


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_sites_page_is_refused_even_with_the_token(host, origin):
    assert host.post("/api/nights", headers={"origin": origin}).status_code == 403
    assert host.get("/api/state", headers={"origin": origin}).status_code == 403
    assert host.get("/api/state", headers={"origin": host.url}).status_code == 200


@pytest.mark.parametrize(
    ("path", "megabytes"), [("/api/events", 1), ("/api/camera/frames", 9), ("/api/tally/photo", 41)]
)
def test_an_oversized_body_is_refused_before_it_is_sent(host, path, megabytes):
    with socket.create_connection(("127.0.0.1", urlsplit(host.url).port), timeout=10) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {host.token}\r\n"
        connection.sendall(f"{head}Content-Length: {megabytes * 2**20}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_oversized_body_of_unstated_length_is_refused(host):
    assert host.post("/api/events", content=iter([b" " * 40_000] * 2)).status_code == 413


def test_a_frame_of_too_many_pixels_is_refused_from_its_header(host):
    host.ask("PUT", "/api/camera", {"source": "phone"})
    huge = io.BytesIO()
    Image.new("1", (6000, 4000)).save(huge, "PNG")
    response = host.send_picture("/api/camera/frames", huge.getvalue()[:200])
    assert (response.status_code, "megapixels" in response.text) == (400, True)


def test_a_name_stays_text_in_a_spreadsheet(host):
    night = host.begin("=SUM(A1)")["night"]
    host.play("10C 8D", **{"=SUM(A1)": "KS QS"})
    assert "'=SUM(A1)" in host.get(f"/api/nights/{night}/export?format=csv").text


@pytest.mark.parametrize("path", ["/static/%2e%2e/cli.py", "/api/pictures/..%2f..%2f..%2fhost-token"])
def test_no_other_file_can_be_fetched(host, path):
    host.begin("Ana")
    assert host.get(path).status_code == 404


def test_the_pages_and_api_docs_name_no_other_site(guest):
    for path in ("/", "/host", "/me", "/camera", "/docs"):
        page = guest.get(path)
        assert "default-src 'self'" in page.headers["content-security-policy"]
        links = re.findall(r'(?:src|href)="(.*?)"', page.text)
        assert links and all(link.startswith("/") and guest.get(link).is_success for link in links)


def test_the_source_link_gives_the_running_code_and_its_licence(guest):
    source = zipfile.ZipFile(io.BytesIO(guest.get("/source").content))
    assert {"upcard/engine/night.py", "upcard/api/pages/host.html"} < set(source.namelist())
    assert b"AFFERO" in source.read("upcard/LICENSE")


@needs_home
def test_the_home_network_is_shut_until_the_host_opens_it_and_after(host):
    home = f"http://{HOME_ADDRESS}:{urlsplit(host.url).port}"
    with Host(home, "no token") as phone:
        with pytest.raises(httpx.ConnectError):
            phone.get("/api/state")
        assert host.get("/api/guest-code").status_code == 404

        setup = host.ask("PUT", "/api/setup/network", {"on": True})
        assert phone.state()["guest_url"] == home
        assert phone.get("/api/guest-code").content == qr_response(f"{home}/me").body
        assert phone.get(setup["camera_link"]).url.scheme == "https"

        with phone.stream("GET", "/api/events") as stream:
            host.ask("PUT", "/api/setup/network", {"on": False})
            host.begin("Ana")
            assert b"Ana" not in stream.read()
        with pytest.raises(httpx.TransportError):
            phone.get("/api/state")


@needs_home
def test_the_terminal_shows_the_guests_code_only_when_they_can_connect(host, capsys):
    announce(host.site)
    assert "Only this computer can connect" in capsys.readouterr().out
    host.ask("PUT", "/api/setup/network", {"on": True})
    announce(host.site)
    guests_part = capsys.readouterr().out.partition("Guests:")[2]
    assert HOME_ADDRESS in guests_part and "█" in guests_part and host.token not in guests_part


def test_only_private_addresses_are_opened_and_the_wifi_comes_first(monkeypatch):
    listed = ["127.0.0.1", "172.17.0.1", "8.8.8.8", "169.254.3.4", ("fe80::1", 0, 2), "10.0.0.7", "192.168.1.20"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address) for address in listed])
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: [adapter])
    assert network.home_addresses() == ["192.168.1.20", "10.0.0.7", "172.17.0.1"]


def test_the_certificate_suits_an_iphone_and_is_kept_until_the_address_changes(tmp_path):
    path = tmp_path / "certificate.pem"
    first = ensure_certificate(path, ["127.0.0.2"]).read_bytes()
    certificate = x509.load_pem_x509_certificate(first)
    assert (certificate.not_valid_after_utc - certificate.not_valid_before_utc).days <= 825
    usages = certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert x509.oid.ExtendedKeyUsageOID.SERVER_AUTH in usages
    assert ensure_certificate(path, ["127.0.0.2"]).read_bytes() == first
    assert ensure_certificate(path, ["127.0.0.3"]).read_bytes() != first
