"""Prints a path in the installed tree."""

import argparse

from . import cmake_dir, header_only_dir, include_dir, library_dir, pkgconfig_dir, prefix

parser = argparse.ArgumentParser(prog="python -m nvtxide", description=__doc__)
options = parser.add_mutually_exclusive_group(required=True)
for path in prefix, include_dir, header_only_dir, library_dir, cmake_dir, pkgconfig_dir:
    flag = "--" + path.__name__.replace("_", "-")
    options.add_argument(flag, dest="path", action="store_const", const=path, help=path.__doc__)
print(parser.parse_args().path())
