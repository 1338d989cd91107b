cmake_minimum_required(VERSION 3.18)
project(consumer C)

add_executable(app ../app.c)
# The test writes the lines of docs/replacing-nvtx.md into this file.
include(recipe.cmake)
