#pragma once

#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "amble/collective.h"
#include "amble/error.h"

/// What is built on a Collective. A null one stands for a process that is alone.
namespace amble {

inline std::size_t rank_in(const Collective* ranks) {
  return ranks == nullptr ? 0 : ranks->rank();
}

inline std::size_t size_of(const Collective* ranks) {
  return ranks == nullptr ? 1 : ranks->size();
}

/// Every rank's values end to end, on every rank. All give equally many.
template <class T>
std::vector<T> exchanged(Collective* ranks, const std::vector<T>& values) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (ranks == nullptr) return values;
  const std::string_view own(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  std::vector<T> all(values.size() * ranks->size());
  char* end = reinterpret_cast<char*>(all.data());
  for (const std::string& message : ranks->exchange(own)) {
    if (message.size() != own.size()) throw Error("the ranks are out of step; give them all one command");
    end += message.copy(end, message.size());
  }
  return all;
}

/// Replaces each value by its sum over the ranks, in full precision and in their order.
template <class T>
void add_up(Collective* ranks, std::span<T> values) {
  if (ranks == nullptr) return;
  const std::vector<T> all = exchanged(ranks, std::vector<T>(values.begin(), values.end()));
  for (std::size_t at = 0; at < all.size(); ++at) {
    T& sum = values[at % values.size()];
    sum = at < values.size() ? all[at] : sum + all[at];
  }
}

/// Gives all ranks the values of rank 0. Unlike processors may round differently, and yet must decide alike.
template <class T>
void take_from_rank_zero(Collective* ranks, std::span<T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (ranks == nullptr) return;
  char* bytes = reinterpret_cast<char*>(values.data());
  ranks->exchange({bytes, ranks->rank() == 0 ? values.size_bytes() : 0})
      .front()
      .copy(bytes, values.size_bytes());
}

/// Throws InputError on all ranks unless they have the same facts. `name_of` words a key for the message.
void require_agreement(Collective* ranks, const std::map<std::string, std::string>& facts,
                       Message (*name_of)(const std::string&));

}  // namespace amble
