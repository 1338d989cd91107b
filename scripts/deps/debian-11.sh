# shellcheck shell=bash
# The C library of Debian 11, glibc 2.31, whose loader has faults that both 2.28 and newer ones lack.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bullseye main" >sources.list
mkdir -p lists/partial
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" download libc6/bullseye libgcc-s1/bullseye libstdc++6/bullseye
for package in *.deb; do dpkg --extract "$package" root; done
rm -rf lists ./*.deb ./*.bin
