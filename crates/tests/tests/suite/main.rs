//! The end-to-end suite. It tests the tree that `make` installs into `build/prefix`.
mod c_api;
mod cpp;
mod fanout;
mod packaging;
