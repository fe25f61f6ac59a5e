#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "store/database.h"
#include "store/sqlite/connection.h"

namespace lifeboat::store {

/// SQLite's one writer. Transactions that wait together are committed together, a savepoint each,
/// so that they share one sync.
///
/// It has no thread. The first caller leads: it runs its own body and those that queue behind it,
/// commits, and passes the lead to the next in line. Every other caller sleeps exactly once.
class SqliteWriter {
 public:
  explicit SqliteWriter(std::unique_ptr<SqliteConnection> connection)
      : connection_(std::move(connection)) {}

  /// Returns when the group has ended, even if `body` failed: it may have failed because of what
  /// an earlier body wrote, which is not a fact until it is durable.
  Status Write(const Database::Body& body);

  /// As in Database. A batch is one member of its group, with a savepoint for each Write.
  Status Batch(const std::function<void()>& work);
  void WhenDurable(const std::function<void()>& step);
  bool InBatch() const { return batch_thread_ == std::this_thread::get_id(); }

  /// How many callers wait for their body to start.
  std::size_t Waiting();

 private:
  struct Job;
  using Group = std::vector<Job*>;

  /// A member's own outcome. It fails only if the whole transaction is lost.
  using Attempt = Result<Status>;

  Status Join(const std::function<Attempt()>& run);
  bool TakeLeadOrQueue(Job& job);
  Job* TakeQueued();
  void PassLead();

  void RunGroup(Group& group);
  Status RunBodies(Group& group);
  Attempt RunInSavepoint(const Database::Body& body);

  const std::unique_ptr<SqliteConnection> connection_;  ///< The leader's.
  std::atomic<std::thread::id> batch_thread_;
  std::optional<Error> batch_failure_;              ///< The batch thread's.
  std::vector<std::function<void()>> batch_steps_;  ///< Likewise.
  std::mutex mutex_;
  bool has_leader_ = false;
  std::deque<Job*> queue_;
};

}  // namespace lifeboat::store
