# shellcheck shell=bash
# mingw's headers for Windows and for C++. Unpacking them takes less time than installing the compiler.
apt-get -qq -o APT::Sandbox::User="$(id -un)" download mingw-w64-common g++-mingw-w64-x86-64-win32
for package in *.deb; do dpkg --fsys-tarfile "$package" | tar --extract --wildcards '*/include/*'; done
rm ./*.deb
ln -s usr/share/mingw-w64/include c
ln -s usr/lib/gcc/x86_64-w64-mingw32/*/include/c++ cpp
