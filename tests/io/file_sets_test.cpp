// Files that belong together, with NAME.npy and NAME.ids.txt as the example.

#include <sys/inotify.h>

#include <array>
#include <thread>

#include "amble/files.h"
#include "io/stream/descriptor.h"
#include "io/support.h"

namespace amble {
namespace {

using support::Folder;
using support::model_of;
using support::refuses_with;
using support::Vectors;
using support::vectors_of;
using testing::ElementsAre;
using testing::HasSubstr;

const Vectors kOne = {{"a", {1}}, {"b", {2}}};
const Vectors kOther = {{"c", {3}}, {"d", {4}}};

/// The changes to visible names that a watched folder has had.
std::vector<std::string> changes(const Descriptor& watch) {
  alignas(inotify_event) std::array<char, 4096> buffer{};
  const ssize_t size = read(watch.get(), buffer.data(), buffer.size());
  std::vector<std::string> found;
  for (ssize_t at = 0; at < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
    const std::string name(buffer.data() + at + sizeof(inotify_event));
    if (!name.starts_with('.')) found.push_back((event->mask == IN_DELETE ? "remove " : "add ") + name);
    at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
  }
  return found;
}

TEST(FileSets, AKillAtAnyStepCanOnlyLeaveTheIdsMissing) {
  const Folder folder;
  save(model_of(kOne), folder / "v.npy");
  const Descriptor watch(inotify_init1(IN_NONBLOCK));
  ASSERT_GE(inotify_add_watch(watch.get(), (folder / ".").c_str(), IN_DELETE | IN_CREATE | IN_MOVED_TO), 0);
  save(model_of(kOther), folder / "v.npy");
  EXPECT_THAT(changes(watch), ElementsAre("remove v.ids.txt", "add v.npy", "add v.ids.txt"));
  std::filesystem::remove(folder / "v.ids.txt");
  EXPECT_THAT([&] { load(folder / "v.npy"); }, refuses_with("if the run was killed"));
}

TEST(FileSets, WritersAndReadersAtOnceNeverMixThem) {
  const Folder folder;
  const auto write = [&](const Vectors& vectors) {
    save(model_of(vectors), folder / "v.npy", {.threads = 1});
  };
  const auto expect_whole = [&] {
    EXPECT_THAT(vectors_of(load(folder / "v.npy", {.threads = 1})), testing::AnyOf(kOne, kOther));
  };
  write(kOne);
  for (int round = 0; round < 50; ++round) {
    std::jthread one(write, kOne);
    std::jthread other(write, kOther);
    for (int reading = 0; reading < 10; ++reading) expect_whole();
    one.join();
    other.join();
    expect_whole();
  }
}

TEST(FileSets, RefusesTheSameIdsInAnotherRunsOrder) {
  const Folder folder;
  save(model_of(kOne), folder / "v.npy");
  folder.write("v.ids.txt", "b\na\n");
  EXPECT_THAT([&] { load(folder / "v.npy"); }, refuses_with("in another order"));
}

TEST(FileSets, ReadsIdsThatTheUserHasSavedAgainOrRenamed) {
  const Folder folder;
  support::Notes notes;
  save(model_of(kOne), folder / "v.npy");
  folder.write("v.ids.txt",
               "\xEF\xBB\xBF"
               "a\r\nb");
  EXPECT_EQ(vectors_of(load(folder / "v.npy", notes.control)), kOne);
  EXPECT_THAT(notes.all, testing::IsEmpty());
  folder.write("v.ids.txt", "Ann\nb\n");
  EXPECT_EQ(vectors_of(load(folder / "v.npy", notes.control)), (Vectors{{"Ann", {1}}, {"b", {2}}}));
  EXPECT_THAT(notes.all, ElementsAre(HasSubstr("taken as new names")));
}

}  // namespace
}  // namespace amble
