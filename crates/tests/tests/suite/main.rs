//! The end-to-end suite. It tests the tree that `make` installs into `build/prefix`.
mod answers;
mod beside_nsys;
mod c_api;
mod cpp;
mod cpp_reader;
mod fanout;
mod html;
mod outputs;
mod packaging;
mod reader;
mod real;
mod recorder;
mod swap;
