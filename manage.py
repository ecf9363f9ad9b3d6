#!/usr/bin/env python
"""Django's own commands, for development. Users run `blindgold`."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "blindgold.settings"
    execute_from_command_line(sys.argv)
