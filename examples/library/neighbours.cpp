// Trains on an edge file, and prints the nodes nearest to one of them: neighbours EDGES NODE
#include <amble/error.h>
#include <amble/read.h>
#include <amble/search.h>
#include <amble/train.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: neighbours EDGES NODE\n";
    return 2;
  }
  try {
    const amble::Network network = amble::read_graph(std::filesystem::path(argv[1]));
    const auto nodes = amble::find_nodes(*network.graph, std::vector<std::string>{argv[2]});
    const amble::Model model = amble::train(network.graph, {.method = "deepwalk", .dimensions = 32});
    const auto found = amble::similar(model, nodes, {.k = 3});
    for (const amble::Neighbour& neighbour : found.front()) {
      std::cout << model.graph->ids[neighbour.node] << '\t' << neighbour.score << '\n';
    }
  } catch (const amble::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
