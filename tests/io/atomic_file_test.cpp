#include "io/stream/atomic_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "amble/files.h"
#include "io/support.h"

namespace amble {
namespace {

namespace fs = std::filesystem;
using support::Folder;
using support::refuses_with;
using testing::ElementsAre;

/// While it lives, files cannot grow past a size, as on a full disk.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &limit_);
    const rlimit lowered{bytes, limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &limit_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit limit_{};
};

TEST(AtomicFile, ReplacesOnlyAtCommitAndKeepsPermissions) {
  const Folder folder;
  const fs::path path = folder.write("out", "old");
  const fs::perms owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner);
  AtomicFile file(path);
  file.write("new");
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_EQ(fs::status(path).permissions(), owner);
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST(AtomicFile, AKillLeavesTheEarlierFileAndNothingElse) {
  const Folder folder;
  const fs::path path = folder.write("out", "old");
  const auto die_while_writing = [&] {
    AtomicFile file(path);
    file.write("new");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(folder.read("out"), "old");
  if (Descriptor(open((folder / ".").c_str(), O_TMPFILE | O_WRONLY, S_IRWXU)).is_open()) {
    EXPECT_THAT(folder.names(), ElementsAre("out"));
  }
}

TEST(AtomicFile, AFullDiskLeavesEveryFormatAsItWas) {
  const Model earlier = support::model_of({{"old", {1}}});
  const Model large = support::model_of({{"new", std::vector(4000, 0.25F)}});
  for (const std::string name : {"v.amble", "v.emb", "v.bin", "v.csv", "v.tsv", "v.npy"}) {
    const Folder folder;
    save(earlier, folder / name);
    const auto names = folder.names();
    const auto save_to_full_disk = [&] {
      const FullDisk disk(4096);
      save(large, folder / name);
    };
    EXPECT_THAT(save_to_full_disk, testing::ThrowsMessage<Error>(testing::HasSubstr("is unchanged"))) << name;
    EXPECT_EQ(support::vectors_of(load(folder / name)), support::vectors_of(earlier)) << name;
    EXPECT_THAT(folder.names(), testing::UnorderedElementsAreArray(names));
  }
}

TEST(AtomicFile, ACancelledSaveLeavesNothing) {
  const Folder folder;
  for (const std::string name : {"v.amble", "v.emb", "v.npy"}) {
    EXPECT_THROW(save(support::model_of({{"a", {1}}}), folder / name, {.cancelled = [] { return true; }}),
                 Cancelled);
  }
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(AtomicFile, WritesThroughALinkEvenToANewFile) {
  const Folder folder;
  fs::create_symlink("real", folder / "link");
  save_text("first", folder / "link");
  save_text("second", folder / "link");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.read("real"), "second");
}

TEST(AtomicFile, WritesIntoAPipeAndToStandardOutput) {
  const Folder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), S_IRWXU), 0);
  check_output(folder / "pipe");
  const Descriptor reader(open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK));
  save_text("walk", folder / "pipe");
  std::string received(4, ' ');
  ASSERT_EQ(read(reader.get(), received.data(), received.size()), 4);
  EXPECT_EQ(received, "walk");

  testing::internal::CaptureStdout();
  save_text("one ", "/dev/stdout");
  save_text("two", "-");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "one two");
}

TEST(CheckSave, RefusesAnInputUnderAnyName) {
  const Folder folder;
  const std::vector inputs = {folder.write("edges.csv", "a,b"), folder.write("v.ids.txt", "a"),
                              folder / "new.amble"};
  fs::create_symlink(inputs[0], folder / "soft.csv");
  fs::create_hard_link(inputs[0], folder / "hard.csv");
  for (const std::string name : {"edges.csv", "./edges.csv", "soft.csv", "hard.csv", "v.npy", "new.amble"}) {
    EXPECT_THAT([&] { check_save(folder / name, inputs); }, refuses_with("would overwrite")) << name;
  }
  check_save(folder / "other.CSV", inputs);
  EXPECT_FALSE(fs::exists(folder / "other.CSV"));
}

TEST(CheckSave, RefusesWhatCannotBeWritten) {
  const Folder folder;
  fs::create_directory(folder / "taken.emb");
  fs::create_symlink("loop.emb", folder / "loop.emb");
  EXPECT_THAT([&] { check_save(folder / "taken.emb"); }, refuses_with("it is a folder"));
  EXPECT_THAT([&] { check_save(folder / "loop.emb"); }, refuses_with("loop"));
  EXPECT_THAT([&] { check_save(folder / "none/v.emb"); }, refuses_with("does not exist"));
  EXPECT_THAT([&] { check_save(folder / (std::string(300, 'v') + ".emb")); }, refuses_with("too long"));
  EXPECT_THAT([&] { check_save(folder / "v.xlsx"); }, refuses_with(".amble, .emb"));
  EXPECT_THAT([&] { check_save(folder / "v.parquet"); }, refuses_with("Python package"));
}

}  // namespace
}  // namespace amble
