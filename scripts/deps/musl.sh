# shellcheck shell=bash
# musl's loader, headers and start files. They are only unpacked: once installed, they mislead Java
# libraries about the system.
apt-get -qq -o APT::Sandbox::User="$(id -un)" download musl musl-dev
for package in *.deb; do dpkg --extract "$package" .; done
rm ./*.deb
ln -s usr/include/*-linux-musl include
ln -s usr/lib/*-linux-musl start
ln -s lib/*-linux-musl/libc.so libc.so
