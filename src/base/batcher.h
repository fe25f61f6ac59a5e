#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "base/worker_pool.h"

namespace lifeboat {

/// Hands items to one worker at a time: all that gathered while it took the last ones. It never
/// waits for more. Thread-safe. The pool must end before it does.
template <class Item>
class Batcher {
 public:
  /// `take` must not throw.
  Batcher(std::size_t size_max, std::function<void(std::vector<Item>)> take)
      : size_max_(size_max), take_(std::move(take)) {}

  /// Takes `item` and returns true, unless the next batch is full.
  bool TryAdd(WorkerPool& workers, Item& item) {
    {
      const std::scoped_lock lock(mutex_);
      if (next_.size() == size_max_) return false;
      next_.push_back(std::move(item));
      if (std::exchange(has_worker_, true)) return true;
    }
    workers.Submit([this] { Work(); });
    return true;
  }

  /// For `take`: the items that have come since, if it wants them too.
  std::vector<Item> TakeMore() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(next_, {});
  }

 private:
  void Work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      has_worker_ = !next_.empty();
      if (!has_worker_) return;
      std::vector<Item> batch = std::exchange(next_, {});
      lock.unlock();
      take_(std::move(batch));
    }
  }

  const std::size_t size_max_;
  const std::function<void(std::vector<Item>)> take_;
  std::mutex mutex_;
  std::vector<Item> next_;
  bool has_worker_ = false;
};

}  // namespace lifeboat
