#include "store/sqlite/writer.h"

#include <semaphore.h>

namespace lifeboat::store {
namespace {

/// Bounds how long the first of a group waits for the others. By then the sync costs each little.
constexpr std::size_t kGroupSizeMax = 128;

}  // namespace

struct SqliteWriter::Job {
  explicit Job(const std::function<Attempt()>& run) : run(run) { sem_init(&woken, 0, 0); }
  ~Job() { sem_destroy(&woken); }

  void Wake() { sem_post(&woken); }
  void Sleep() {
    while (sem_wait(&woken) != 0) continue;  // Only a signal makes it fail.
  }

  const std::function<Attempt()>& run;
  std::optional<Status> outcome;  ///< A job that is woken without one leads the next group.
  sem_t woken;  ///< Unlike std::binary_semaphore, it may be destroyed as soon as a wait returns.
};

Status SqliteWriter::Write(const Database::Body& body) {
  if (!InBatch()) return Join([&] { return RunInSavepoint(body); });
  // Once the transaction is lost, a savepoint would begin another, and commit it.
  if (batch_failure_) return std::unexpected(*batch_failure_);
  const Attempt attempt = RunInSavepoint(body);
  if (!attempt) batch_failure_ = attempt.error();
  return TRY(attempt);
}

Status SqliteWriter::Batch(const std::function<void()>& work) {
  std::vector<std::function<void()>> steps;
  TRY(Join([&]() -> Attempt {
    batch_thread_ = std::this_thread::get_id();
    work();
    batch_thread_ = std::thread::id();
    steps.swap(batch_steps_);
    if (auto failure = std::exchange(batch_failure_, {})) return std::unexpected(*failure);
    return Attempt(std::in_place);
  }));
  for (const auto& step : steps) step();
  return {};
}

void SqliteWriter::WhenDurable(const std::function<void()>& step) {
  InBatch() ? batch_steps_.push_back(step) : step();
}

Status SqliteWriter::Join(const std::function<Attempt()>& run) {
  Job job(run);
  if (!TakeLeadOrQueue(job)) job.Sleep();
  if (!job.outcome) {
    Group group = {&job};
    RunGroup(group);
    // Those who are woken first can queue their next transactions in time for the next group.
    for (Job* follower : std::span(group).subspan(1)) follower->Wake();
    PassLead();
  }
  return *std::move(job.outcome);
}

std::size_t SqliteWriter::Waiting() {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

bool SqliteWriter::TakeLeadOrQueue(Job& job) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_leader_, true)) return true;
  queue_.push_back(&job);
  return false;
}

SqliteWriter::Job* SqliteWriter::TakeQueued() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) return nullptr;
  Job* job = queue_.front();
  queue_.pop_front();
  return job;
}

void SqliteWriter::PassLead() {
  std::unique_lock lock(mutex_);
  has_leader_ = !queue_.empty();
  if (!has_leader_) return;
  lock.unlock();
  TakeQueued()->Wake();
}

/// Gives each job of `group`, and each that joins it, its outcome.
void SqliteWriter::RunGroup(Group& group) {
  Status ended = RunBodies(group);
  bool may_have_landed = false;
  if (ended) {
    const auto committed = connection_->Execute("COMMIT");
    if (committed) return;
    ended = std::unexpected(committed.error());
    may_have_landed = connection_->HadIoError();
  }
  connection_->TakeFailure();
  if (connection_->InTransaction()) std::ignore = connection_->Execute("ROLLBACK");
  connection_->TakeFailure();

  for (Job* job : group) {
    if (may_have_landed && *job->outcome) {
      job->outcome = Fail(kOutcomeUnknown, "The disk failed while the change was being saved");
    } else {
      job->outcome = ended;
    }
  }
}

Status SqliteWriter::RunBodies(Group& group) {
  TRY(connection_->Execute("BEGIN IMMEDIATE"));
  while (true) {
    group.back()->outcome = TRY(group.back()->run());
    Job* next = group.size() < kGroupSizeMax ? TakeQueued() : nullptr;
    if (next == nullptr) return {};
    group.push_back(next);
  }
}

auto SqliteWriter::RunInSavepoint(const Database::Body& body) -> Attempt {
  TRY(connection_->Execute("SAVEPOINT job"));
  Status outcome = body(*connection_);
  if (const std::optional<Error> failure = connection_->TakeFailure()) {
    if (!connection_->InTransaction()) {
      // Not the statement's own kind: the rest of the group must not be told of its conflict.
      if (failure->kind == kUnavailable) return std::unexpected(*failure);
      return Fail(kInternal, "SQLite rolled back a group of transactions: {}", failure->message);
    }
    if (outcome) outcome = std::unexpected(*failure);
  }
  if (!outcome) TRY(connection_->Execute("ROLLBACK TO job"));
  TRY(connection_->Execute("RELEASE job"));
  return Attempt(std::in_place, std::move(outcome));
}

}  // namespace lifeboat::store
