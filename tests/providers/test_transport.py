import asyncio
import gzip
import json
import socket

import pytest

from procure import InputError
from procure.providers.system import CallError
from tests.support.provider_server import ProviderServer, Response
from tests.support.replies import ask, chat, run, solve, sum_of


class Tunnel(ProviderServer):
    """A proxy that serves CONNECT, to loopback only."""

    async def _serve(self, reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        self.requests.append(head)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(head.split()[1].rpartition(":")[2]))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")

        async def copy(source, sink):
            while data := await source.read(65536):
                sink.write(data)
            sink.close()

        await asyncio.wait([asyncio.create_task(copy(*ends)) for ends in ((reader, far_writer), (far_reader, writer))])


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_corporate_authority(secure, monkeypatch, variable):
    server, bundle = secure
    with pytest.raises(CallError, match="not trusted") as caught:
        ask("openai", server.url)
    assert (caught.value.kind, "SSL_CERT_FILE" in caught.value.advice) == ("fatal", True)
    monkeypatch.setenv(variable, bundle)
    assert ask("openai", server.url).status == "ok"


def test_a_certificate_for_another_name_is_refused(secure, monkeypatch):
    server, bundle = secure
    monkeypatch.setenv("SSL_CERT_FILE", bundle)
    with pytest.raises(CallError, match="not trusted"):
        ask("openai", server.url.replace("127.0.0.1", "localhost"))


def test_unreadable_bundle(secure, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        ask("openai", secure[0].url)


def test_https_through_a_proxy_with_a_password(secure, monkeypatch):
    server, bundle = secure
    monkeypatch.setenv("SSL_CERT_FILE", bundle)
    with Tunnel() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", "//me:pw@"))
        assert ask("openai", server.url).status == "ok"
    assert proxy.requests[0].startswith(f"CONNECT 127.0.0.1:{server.port}")
    assert "Basic bWU6cHc=" in proxy.requests[0]


def test_plain_proxy_and_no_proxy(server, monkeypatch):
    with ProviderServer(solve) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        ask("openai", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        ask("openai", server.url)
    assert [request.target for request in proxy.requests] == [f"{server.url}/chat/completions"]
    assert len(server.requests) == 1


def test_nothing_listening(server):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(CallError, match="cannot connect") as caught:
            ask("openai", f"http://127.0.0.1:{reserved.getsockname()[1]}")
    assert caught.value.kind == "unreachable"


def test_a_reply_past_the_limit_is_refused(server):
    server.script(Response(200, b" " * (17 * 2**20)))
    with pytest.raises(CallError, match="limit of 16 MiB"):
        ask("openai", server.url)


class Raw(Response):
    def encoded(self):
        return self.body


def test_early_hints_chunks_and_compression(server):
    packed = gzip.compress(json.dumps(chat("4")).encode())
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (packed[:9], packed[9:], b""))
    head = b"HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\ncontent-encoding: gzip\r\n\r\n"
    server.script(Raw(200, head + chunks))
    assert ask("openai", server.url).output == "4"


def test_a_server_that_closes_each_connection_causes_no_retries(server, suite):
    server.answer = lambda request: Response(200, solve(request), {"connection": "close"})
    summary = run(suite, server).summary
    assert (summary.score, summary.retries) == (1, 0)


def test_a_late_reply_is_never_taken_for_the_next_task_s(server, suite):
    async def answer(request):
        if len(server.requests) == 2:
            await asyncio.sleep(0.6)
        return chat(sum_of(request.prompt))

    server.answer = answer
    summary = run(suite, server, concurrency=1, timeout=0.4).summary
    assert summary.score == 1
    assert summary.unmetered_calls == summary.retries >= 1
