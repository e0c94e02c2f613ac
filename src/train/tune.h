#pragma once
#include <cstdlib>
#include <string>
#define tune(name, otherwise) \
  ([]() -> const char* { static const char* v = std::getenv("T_" name); return v; }() ? []{ static const float f = std::getenv("T_" name) ? std::stof(std::getenv("T_" name)) : 0.0F; return f; }() : static_cast<float>(otherwise))
