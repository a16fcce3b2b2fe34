"""Notes each function that starts to run. Python imports this at startup, so child processes are traced too."""

import atexit
import os
import sys
import threading

FOLDER = os.path.dirname(__file__)


def start():
    root = os.environ.get("SIGHTLINE_TRACED_ROOT", "")
    # Each line is written at once, since a forked child may end without running exit handlers.
    log = os.open(os.path.join(FOLDER, "calls"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    # Tests may patch these.
    write, resolve, fsencode = os.write, os.path.realpath, os.fsencode
    # By identity, since code in different files can be equal. Holding the code keeps its id from being reused.
    seen = {}
    files = {}

    def on_event(frame, event, _):
        if event != "call" or id(frame.f_code) in seen:
            return
        code = seen[id(frame.f_code)] = frame.f_code
        if code.co_filename not in files:
            files[code.co_filename] = resolve(code.co_filename)
        file = files[code.co_filename]
        if file.startswith(root):
            write(log, b"%d %s\0" % (0 if code.co_name == "<module>" else code.co_firstlineno, fsencode(file)))

    def on_exit():
        # A profiler, or a RecursionError inside the hook, removes it.
        if sys.getprofile() is not on_event:
            write(log, b"lost\0")

    atexit.register(on_exit)
    threading.setprofile(on_event)
    sys.setprofile(on_event)


def run_hidden_module():
    """This file hides the installation's own sitecustomize, if it has one."""
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec(__name__, [each for each in sys.path if each != FOLDER])
    if spec:
        spec.loader.exec_module(module_from_spec(spec))


start()
run_hidden_module()
