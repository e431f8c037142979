// Compiled once, and read before every lab.cpp. A header with `#pragma once` cannot be that itself.
#include "lab/author.hpp"
