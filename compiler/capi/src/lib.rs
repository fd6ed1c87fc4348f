//! The runtime for C and C++, as a static and a shared library. `include/seasonc.h` states the
//! rules for pointers, buffers and threads, which are the safety contract of every function here.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states one contract for all")]

mod atlas;
mod boundary;
mod city;
mod descent;
mod edit;
mod field;
mod life;
mod loader;
mod mesh;
mod season;
