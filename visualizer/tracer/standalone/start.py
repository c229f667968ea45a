"""Run as a script: load the tracer under a name that no game has, and launch the game."""

import importlib
import os
import sys
import types

if __name__ == "__main__" and sys.hexversion >= 0x03090000:
    _folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != _folder]
    _loaded = set(sys.modules)
    _package = sys.modules["_statelab_tracer"] = types.ModuleType("_statelab_tracer")
    _package.__path__ = [_folder]
    importlib.import_module("_statelab_tracer.launch").launch(_loaded)
