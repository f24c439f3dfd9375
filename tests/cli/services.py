"""GitHub, GitLab, Slack, Discord and a plain receiver, on loopback, as their docs describe them.

usage: services.py FOLDER [CERTIFICATE KEY]

It writes FOLDER/port, a line to FOLDER/requests for each request, and FOLDER/comments, which a
test may fill beforehand. Each line of FOLDER/faults, "METHOD PATH-PART FAULT [HEADER:VALUE...]",
spoils one request. A fault is a status, "hang", "drop", "lose" (done, but not answered) or "flood".
"""
import json
import os
import re
import ssl
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

folder = Path(sys.argv[1])
turn = threading.Lock()
TOKEN = "token-of-the-job"
JOB_USER = {"id": 41898282, "type": "Bot"}
BAD = 400, {"message": "invalid payload"}


def lines(name):
    path = folder / name
    return path.read_text().splitlines() if path.exists() else []


def take_fault(method, path):
    faults = lines("faults")
    for fault in faults:
        words = fault.split()
        if words[0] == method and words[1] in path:
            faults.remove(fault)
            (folder / "faults").write_text("".join(line + "\n" for line in faults))
            return words[2], dict(word.split(":", 1) for word in words[3:])
    return None, {}


def page_of(comments, query, gitlab):
    size = min(int(query.get("per_page", ["20" if gitlab else "30"])[0]), 100)
    page = int(query.get("page", ["1"])[0])
    if gitlab and query.get("sort") != ["asc"]:
        comments = comments[::-1]
    more = page * size < len(comments)
    headers = {"Link": f'<?page={page + 1}>; rel="next"'} if more else {}
    return 200, comments[(page - 1) * size : page * size], headers


def comment(method, number, query, body, gitlab):
    comments = [json.loads(line) for line in lines("comments")]
    if method == "GET":
        return page_of(comments, query, gitlab)
    if method != ("POST" if number is None else "PUT" if gitlab else "PATCH"):
        return 404, {"message": "Not Found"}
    if len(body["body"]) > (1000000 if gitlab else 65536):
        return 422, {"message": "Body is too long"}
    if number is None:
        comments.append({"id": 5000000000 + len(comments), "author" if gitlab else "user": JOB_USER})
    own = next(c for c in comments if c["id"] == int(number or comments[-1]["id"]))
    own["body"] = body["body"]
    (folder / "comments").write_text("".join(json.dumps(c) + "\n" for c in comments))
    return 200 if number else 201, own


def forge(method, path, query, headers, body):
    gitlab = path.startswith("/api/v4/")
    path = path[len("/api/v4/") :]
    if headers.get("authorization") != "Bearer " + TOKEN or "user-agent" not in headers:
        return 401, {"message": "Bad credentials"}
    if path == "user":
        return (200, JOB_USER) if gitlab else (403, {"message": "Resource not accessible by integration"})
    if re.fullmatch("repos/o/r/statuses/[0-9a-f]{40}", path):
        fit = body["state"] in ("error", "failure", "pending", "success")
        return (201, {}) if fit and len(body["description"]) <= 140 else (422, {})
    route = r"projects/12/merge_requests/7/notes(?:/(\d+))?"
    match = re.fullmatch(route if gitlab else r"repos/o/r/issues/(?:7/comments|comments/(\d+))", path)
    return comment(method, match[1], query, body, gitlab) if match else (404, {"message": "Not Found"})


def answer(method, url, headers, body):
    path, query = url.path, parse_qs(url.query)
    if body is not None and headers.get("content-type") != "application/json":
        return BAD
    if path.startswith("/api/"):
        return forge(method, path, query, headers, body)
    if path.startswith("/slack/"):
        fit = all(0 < len(block["text"]["text"]) <= 3000 for block in body["blocks"])
        return (200, "ok") if fit and body["text"] else BAD
    if path.startswith("/discord/"):
        if not re.match(r"DiscordBot \(\S+, \S+\)", headers.get("user-agent", "")):
            return 403, "error code: 1010"
        return BAD if len(body["content"]) > 2000 else (200, {}) if "wait" in query else (204, "")
    return 200, "thanks"


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        with turn:
            fault, extra = take_fault(self.command, self.path)
            reply = None
            if fault in (None, "lose", "flood"):
                reply = answer(self.command, urlsplit(self.path), headers, json.loads(text) if text else None)
            elif fault.isdigit():
                reply = int(fault), {"message": f"no luck at {self.path} {headers.get('authorization', '')}"}, extra
            entry = {"method": self.command, "path": self.path, "headers": headers, "body": text}
            with open(folder / "requests", "a") as log:
                print(json.dumps({**entry, "time": time.time(), "status": reply and reply[0]}), file=log)
        if fault == "hang":
            self.rfile.read(1)
        elif fault not in ("drop", "lose"):
            self.reply(fault == "flood", *reply)

    def reply(self, endless, status, content, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())
        while endless:
            self.wfile.write(b"x" * 65536)

    do_GET = do_POST = do_PUT = do_PATCH = serve


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 2:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[2], sys.argv[3])
    server.socket = context.wrap_socket(server.socket, server_side=True)
(folder / "port.new").write_text(str(server.server_port))
os.rename(folder / "port.new", folder / "port")
server.serve_forever()
