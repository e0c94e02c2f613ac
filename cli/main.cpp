#include <vector>

#include "cli.h"

int main(int argc, char** argv) {
  return amble::cli::run(std::vector<std::string>(argv + 1, argv + argc));
}
