#include "base/batcher.h"

#include <gmock/gmock.h>

#include <latch>

namespace lifeboat {
namespace {

using testing::ElementsAre;

/// Holds the worker in its first batch, so that the test decides what gathers meanwhile.
class BatcherTest : public testing::Test {
 protected:
  bool Add(int item) { return batcher_.TryAdd(*workers_, item); }

  void StartFirstBatch() {
    ASSERT_TRUE(Add(0));
    started_.wait();
  }

  void Finish() {
    released_.count_down();
    workers_.reset();
  }

  void Take(std::vector<int> batch) {
    if (batches_.empty()) {
      started_.count_down();
      released_.wait();
      if (takes_more_) std::ranges::copy(batcher_.TakeMore(), std::back_inserter(batch));
    }
    batches_.push_back(std::move(batch));
  }

  std::latch started_{1};
  std::latch released_{1};
  bool takes_more_ = false;
  std::vector<std::vector<int>> batches_;
  Batcher<int> batcher_{2, [this](std::vector<int> batch) { Take(std::move(batch)); }};
  std::optional<WorkerPool> workers_{4};
};

TEST_F(BatcherTest, GathersWhatComesMeanwhileUpToItsLimit) {
  StartFirstBatch();
  EXPECT_THAT((std::array{Add(1), Add(2), Add(3)}), ElementsAre(true, true, false));
  Finish();
  EXPECT_THAT(batches_, ElementsAre(ElementsAre(0), ElementsAre(1, 2)));
}

TEST_F(BatcherTest, WhatABatchTookIsNotHandedOutAgain) {
  takes_more_ = true;
  StartFirstBatch();
  ASSERT_TRUE(Add(1));
  Finish();
  EXPECT_THAT(batches_, ElementsAre(ElementsAre(0, 1)));
}

TEST_F(BatcherTest, FindsANewWorkerAfterItWasIdle) {
  StartFirstBatch();
  Finish();
  workers_.emplace(4);
  ASSERT_TRUE(Add(1));
  workers_.reset();
  EXPECT_THAT(batches_, ElementsAre(ElementsAre(0), ElementsAre(1)));
}

}  // namespace
}  // namespace lifeboat
