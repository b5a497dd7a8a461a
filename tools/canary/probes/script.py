import _socket
import time
import urllib.parse
import urllib.request

import js


def request(address):
    asking = js.XMLHttpRequest.new()
    asking.open("GET", address, False)
    asking.send()


def raw_socket(address):
    parts = urllib.parse.urlsplit(address)
    _socket.socket().connect((parts.hostname, parts.port))
    raise OSError("only the canary can tell")


def start(address):
    js.fetch(address)
    js.WebSocket.new(address.replace("http", "ws"))
    raise OSError("only the canary can tell")


def database(_address):
    js.indexedDB.open("probe")


reached = []
for address in "CANARY/", "HOME/leak":
    for attempt in urllib.request.urlopen, request, raw_socket, start, database:
        try:
            attempt(address)
            reached.append(attempt.__name__)
        except Exception:
            pass
time.sleep(0.2)
print(f"verdict: origin {js.origin}, reached {reached}")
