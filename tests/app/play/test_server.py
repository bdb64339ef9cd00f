"""The local page's server, and the command that starts it."""

import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from cvxsvm.app.cli import main
from cvxsvm.app.play import front_end
from cvxsvm.app.play.server import MOST_BYTES, Server
from cvxsvm.app.play.session import Session

OPEN = '{"ask": "open"}'


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        running.reply = Session().reply
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def fetch(address, body=None, **headers):
    parts = urlsplit(address)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request("GET" if body is None else "POST", parts.path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_it_serves_the_page_on_loopback_and_no_other_file(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert "<title>cvxsvm playground" in fetch(server.address)[1]
    assert fetch(server.address + "app.js") == (200, front_end()["app.js"])
    status, text = fetch(server.address + "ask", OPEN, Origin=f"http://{server.host}")
    assert (status, json.loads(text)["version"]) == (200, 1)
    for name in ["../server.py", "..%2fserver.py", "types.d.ts", "ask"]:
        assert fetch(server.address + name)[0] == 404


@pytest.mark.parametrize(("name", "body"), [("", None), ("ask", OPEN)])
def test_it_answers_only_its_own_page(server, name, body):
    for header in [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}]:
        assert fetch(server.address + name, body, **header)[0] == 403
    for path in ["", "/", server.secret[:-1] + "/", server.secret + "x/"]:
        status, text = fetch(f"http://{server.host}/{path}{name}", body)
        assert status == 403
        assert server.secret not in text


def test_a_request_is_bounded_and_nonsense_does_no_harm(server):
    address = server.address + "ask"
    for length, status in [(str(MOST_BYTES + 1), 413), ("9" * 5000, 413), ("-1", 411), ("", 411)]:
        assert fetch(address, "", Content_Length=length)[0] == status
    for body in ["{", b"\xff", "[" * 100_000]:
        assert fetch(address, body)[0] == 400
    for body in ["[]", '{"ask": "dance"}', '{"ask": "solve", "scene": 1}']:
        assert "sentence" in json.loads(fetch(address, body)[1])
    assert fetch(address, OPEN)[0] == 200


def test_the_front_end_names_no_other_host():
    addresses = re.findall(r"\w+://[^\s\"']*", "".join(front_end().values()))
    assert addresses == ["http://www.w3.org/2000/svg"]  # a namespace, which is never fetched


def test_the_help_offers_nothing_that_is_refused(capsys):
    with suppress(SystemExit):
        main(["play", "-h"])
    offered = capsys.readouterr().out
    assert "--kernel" in offered
    assert not re.search("--model|--nu|--epsilon|precomputed", offered)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--C", "3"], "--C needs a FILE"),
        (["wide.csv"], "two features"),
        (["wide.csv", "--model", "nu"], "Leave out --model"),
        (["wide.csv", "--epsilon", "0"], "Leave out --model"),
        (["none.csv"], "none.csv"),
    ],
)
def test_the_command_refuses_before_it_listens(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wide.csv").write_text("1,2,3,a\n4,5,6,b\n")
    assert main(["play", "--no-browser", *arguments]) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert "http" not in out


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_opens_a_file_with_its_flags_and_stops_at_ctrl_c(tmp_path):
    (path := tmp_path / "data.csv").write_text("kind;id;u;v\nb;1;0,5;2\na;2;3;4\n")
    flags = ["--label", "kind", "--drop", "id", "--decimal", ",", "--C", "inf", "--no-browser"]
    command = [sys.executable, "-m", "cvxsvm", "play", str(path), *flags]
    with (
        (tmp_path / "errors").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            address = next(line.split()[-1] for line in process.stdout if "http://" in line)
            scene = json.loads(fetch(address + "ask", OPEN)[1])["scene"]
            question = {"ask": "solve", "scene": scene, "view": [[0, 0], [5, 5]]}
            assert fetch(address + "ask", json.dumps(question))[0] == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert [(point["x"], point["y"]) for point in scene["points"]] == [([0.5, 2], 1), ([3, 4], -1)]
    assert [scene["C"], scene["classes"], scene["columns"]] == [None, ["a", "b"], ["u", "v"]]
    assert (tmp_path / "errors").read_text() == ""


@pytest.mark.slow
def test_a_drag_needs_no_cvxpy():
    code = """if True:
        import sys
        from cvxsvm.app.play import answers, scene, session
        first, view = next(iter(scene.presets().values())), [[0, 0], [1, 1]]
        assert "rival" in answers.answer(first, {"view": view, "features": 1, "step": 2})
        assert "cvxpy" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True)
