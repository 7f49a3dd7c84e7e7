cmake_minimum_required(VERSION 3.20)
project(examples CXX)
add_library(examples plain.cpp wrapped.cpp)
