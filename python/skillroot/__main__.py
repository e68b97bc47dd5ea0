"""`python -m skillroot` runs the command, for when its folder is not on `PATH`."""

import os
import subprocess
import sys

from . import find_binary

command = [find_binary(), *sys.argv[1:]]
# On Windows `exec` starts a second process and ends the first, so the caller would get neither status nor output.
if os.name == "nt":
    sys.exit(subprocess.call(command))
os.execv(command[0], command)
