# shellcheck shell=bash
# What builds Windows programs, and runs them.
from_system x86_64-w64-mingw32-g++:g++-mingw-w64-x86-64-win32 wine:wine /usr/lib/wine/wine64:wine64
# What makes import libraries in Microsoft's format, and links as Microsoft's linker does.
from_system llvm-dlltool:llvm lld-link:lld
