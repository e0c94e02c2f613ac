#include "base/control_groups.h"

#include <gtest/gtest.h>

#include "io/support.h"
#include "support/thread_ranks.h"

namespace amble {
namespace {

/// A made-up system, with a process that is in the groups of `membership`.
class MadeUpSystem {
 public:
  explicit MadeUpSystem(std::string_view membership) { folder_.write("membership", membership); }

  void set(const std::string& file, std::string_view content) const {
    std::filesystem::create_directories((folder_ / file).parent_path());
    folder_.write(file, content);
  }
  ControlGroups groups() const { return {folder_ / "membership", folder_ / ""}; }
  std::uint64_t memory() const { return own_share(groups().memory(), nullptr); }
  std::uint64_t threads() const { return threads_for(own_share(groups().processors(), nullptr)); }

 private:
  support::Folder folder_;
};

TEST(ControlGroups, FilesCachedBelowALimitOfVersion1MakeWay) {
  const MadeUpSystem slurm("5:cpuset:/\n4:memory:/slurm/job_7/step_0\n0::/\n");
  slurm.set("memory/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712\n");
  slurm.set("memory/slurm/job_7/memory.limit_in_bytes", "1000\n");
  slurm.set("memory/slurm/job_7/memory.usage_in_bytes", "990\n");
  slurm.set("memory/slurm/job_7/memory.stat",
            "inactive_file 0\nactive_file 0\ntotal_inactive_file 600\ntotal_active_file 300\n");
  EXPECT_EQ(slurm.memory(), 910U);
}

TEST(ControlGroups, TheTightestLimitOfVersion2Holds) {
  const MadeUpSystem pod("0::/pod/app:1\n");
  pod.set("pod/app:1/memory.max", "max\n");
  pod.set("pod/app:1/cpu.max", "max 100000\n");
  EXPECT_EQ(pod.memory(), kUnlimited);
  EXPECT_TRUE(pod.groups().processors().empty());

  pod.set("pod/memory.max", "1000\n");
  pod.set("pod/memory.current", "700\n");
  pod.set("pod/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n");
  pod.set("pod/cpu.max", "400000 100000\n");
  EXPECT_EQ(pod.memory(), 600U);
  EXPECT_EQ(pod.threads(), 4U);
  pod.set("pod/app:1/cpu.max", "75000 50000\n");
  EXPECT_EQ(pod.threads(), 2U);
}

TEST(ControlGroups, AContainerOfVersion1HasItsQuotaAtTheRoot) {
  const MadeUpSystem docker("3:cpuset:/docker/f00d\n2:cpuacct,cpu:/docker/f00d\n");
  docker.set("cpu/cpu.cfs_period_us", "100000\n");
  docker.set("cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_TRUE(docker.groups().processors().empty());
  docker.set("cpu/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(docker.threads(), 3U);
  docker.set("cpu/cpu.cfs_quota_us", "10000\n");
  EXPECT_EQ(docker.threads(), 1U);
}

TEST(ControlGroups, RanksSplitOnlyTheQuotaThatTheyShare) {
  const MadeUpSystem shared("0::/\n");
  const MadeUpSystem apart("0::/\n");
  shared.set("cpu.max", "800000 100000\n");
  apart.set("cpu.max", "800000 100000\n");
  std::vector<std::uint64_t> threads(3);
  ThreadRanks::run(threads.size(), [&](Collective& ranks) {
    const MadeUpSystem& own = ranks.rank() < 2 ? shared : apart;
    threads[ranks.rank()] = threads_for(own_share(own.groups().processors(), &ranks));
  });
  EXPECT_EQ(threads, (std::vector<std::uint64_t>{4, 4, 8}));
}

}  // namespace
}  // namespace amble
