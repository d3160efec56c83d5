# `rw why` puts this folder on PYTHONPATH. An audit hook sees each attempt and not its result, so rw tries them itself.
# A note is a line of JSON: [kind, host or path, port, whether it is known to have failed].
import os
import sys


def _watch():
    import importlib.machinery
    import importlib.util
    import json
    import re
    import socket

    note_limit = 5000
    here = os.path.dirname(__file__)
    own_files = (sys.prefix + "/lib", sys.base_prefix + "/lib", here)
    changed_argument = {"os.remove": 0, "os.rmdir": 0, "os.chmod": 0, "os.rename": 1, "os.link": 1, "os.symlink": 1}
    log = os.open(os.environ["RW_WHY"], os.O_WRONLY | os.O_APPEND)
    noted = set()

    def note(kind, subject, port=None):
        line = json.dumps([kind, subject, port if isinstance(port, int) else None, False]) + "\n"
        if line not in noted and len(noted) < note_limit:
            noted.add(line)
            os.write(log, line.encode())

    def note_file(kind, path):
        if isinstance(path, int) or path in ("", ":memory:"):
            return
        path = os.path.abspath(os.fsdecode(path))
        if kind != "read" or not (path.startswith(own_files) or path.endswith((".py", ".pyc"))):
            note(kind, path)

    def see(event, args):
        if event == "open":
            note_file("write" if args[2] & (os.O_WRONLY | os.O_RDWR) else "read", args[0])
        elif event == "os.mkdir":
            # os.makedirs tries folders that are there already.
            if not os.path.isdir(args[0]):
                note_file("mkdir", args[0])
        elif event == "sqlite3.connect":
            note_file("write", args[0])
        elif event in changed_argument:
            note_file("write", args[changed_argument[event]])
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            note("host", os.fsdecode(args[0]), args[1] if len(args) > 1 else None)
        elif event in ("socket.connect", "socket.bind"):
            is_client, address = event == "socket.connect", args[1]
            if isinstance(address, tuple):
                note("host" if is_client else "listen", address[0] or "0.0.0.0", address[1])
            else:
                note_file("socket" if is_client else "bind", address)
        elif event == "http.client.send" and isinstance(args[1], bytes):
            request = re.match(rb"(?:CONNECT |[A-Z]+ http://)([\w.-]+)(?::(\d+))?", args[1])
            if request:
                note("proxy", request.group(1).decode(), int(request.group(2) or 80))

    def hook(event, args):
        try:
            see(event, args)
        except Exception:
            # The program must run on, watched or not.
            pass

    make_socket = socket.socket.__init__

    def make_watched_socket(self, family=-1, *args, **options):
        try:
            make_socket(self, family, *args, **options)
        except PermissionError:
            # A sandbox may refuse the socket itself, before the program has said what it is for.
            note("unix" if family == socket.AF_UNIX else "inet", "")
            raise

    send = socket.socket.send

    def watched_send(self, *args):
        try:
            return send(self, *args)
        except PermissionError:
            # asyncio wakes its loop through a socket pair, swallows this error, and then waits for ever.
            note("pair", "")
            raise

    socket.socket.__init__ = make_watched_socket
    socket.socket.send = watched_send

    # This file hides the installation's own of the same name.
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
    if hidden:
        hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
    sys.addaudithook(hook)


if hasattr(sys, "addaudithook") and os.path.exists(os.environ.get("RW_WHY", "")):
    _watch()
