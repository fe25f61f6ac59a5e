#pragma once

#include <array>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/event_loop.h"
#include "base/result.h"
#include "store/value.h"

namespace lifeboat::store {

using RowVisitor = std::function<void(Row)>;

enum class LockMode : std::uint8_t { kShared, kExclusive };

/// A lock on something that has no row, held to the end of the transaction.
struct NamedLock {
  std::string name;
  LockMode mode;
};

/// A connection, lent to one thread. Each statement sees all that was committed before it began.
///
/// SQL is written once for both databases, with $1-style parameters and the tokens of dialect.h.
/// Statements are prepared once for each text, so no value is ever part of the text. After a
/// statement fails, the body must return that failure: PostgreSQL accepts nothing more.
class Session {
 public:
  virtual ~Session() = default;

  /// Returns how many rows the statement changed. A unique index that refuses it is kAlreadyExists.
  virtual Result<std::int64_t> Run(std::string_view sql, std::span<const Value> parameters,
                                   const RowVisitor& visit) = 0;

  /// Within a Write, runs a statement whose rows and count nobody reads. It may travel with the
  /// next one, or with the commit, which then reports its failure.
  virtual Status RunUnread(std::string_view sql, std::span<const Value> parameters) {
    TRY(Run(sql, parameters, [](Row) {}));
    return {};
  }

  /// Takes `locks` in an order that is the same for every transaction.
  virtual Status Lock(std::span<const NamedLock> locks) = 0;

  /// Lets the rest of this transaction take as long as it needs. For migrations.
  virtual Status LiftTimeouts() = 0;

  template <class... Args>
  Result<std::int64_t> Execute(std::string_view sql, const Args&... args) {
    return Visit(sql, [](Row) {}, args...);
  }

  template <class... Args>
  Status Send(std::string_view sql, const Args&... args) {
    const Values parameters = Flatten(args...);
    return RunUnread(sql, {parameters.data(), parameters.size()});
  }

  template <class T, class... Args>
  Result<std::vector<T>> All(std::string_view sql, const Args&... args) {
    std::vector<T> rows;
    TRY(Visit(sql, [&](Row row) { rows.push_back(FromRow<T>(row)); }, args...));
    return rows;
  }

  /// For a statement that returns one row or none.
  template <class T, class... Args>
  Result<std::optional<T>> Find(std::string_view sql, const Args&... args) {
    std::optional<T> found;
    TRY(Visit(sql, [&](Row row) { found.emplace(FromRow<T>(row)); }, args...));
    return found;
  }

  /// For a statement that always returns one row.
  template <class T, class... Args>
  Result<T> Get(std::string_view sql, const Args&... args) {
    std::optional<T> found = TRY(Find<T>(sql, args...));
    if (!found) return Fail(kInternal, "No row came back from: {}", sql);
    return *std::move(found);
  }

 private:
  template <class... Args>
  Result<std::int64_t> Visit(std::string_view sql, const RowVisitor& visit, const Args&... args) {
    const Values parameters = Flatten(args...);
    return Run(sql, {parameters.data(), parameters.size()}, visit);
  }

  template <class... Args>
  static Values Flatten(const Args&... args) {
    Values parameters;
    (AddParameters(parameters, args), ...);
    return parameters;
  }
};

struct PoolUsage {
  std::size_t open = 0;
  std::size_t busy = 0;
  std::size_t waiting = 0;
};

/// SQLite or PostgreSQL. Thread-safe. While it cannot be reached, calls fail with kUnavailable.
class Database {
 public:
  using Body = std::function<Status(Session&)>;

  virtual ~Database() = default;

  /// Runs `body`, which only reads and takes no lock, and returns its Result. It may run again.
  template <class F>
  auto Read(F&& body) {
    return Returning(&Database::RunRead, body);
  }

  /// Runs `body` in a transaction, and returns its Result once that is durable. A failure rolls
  /// back; kOutcomeUnknown alone may have committed. `body` may run more than once and on another
  /// thread, so it touches nothing but its session: no storage, and no other call on the database.
  template <class F>
  auto Write(F&& body) {
    return Returning(&Database::RunWrite, body);
  }

  /// Whether transactions take turns here anyway, so that a Batch delays no other writer.
  virtual bool batches() const { return false; }

  /// Runs `work`, whose calls of Read and Write may all share one transaction. They then return
  /// before anything is durable, so `work` tells nobody what they returned unless this succeeds,
  /// and waits for nothing else. `work` must not throw, and may run on another thread or never.
  virtual Status Batch(const std::function<void()>& work) { return work(), Status(); }

  /// Runs `step` now or, within a Batch, if and when that succeeds.
  virtual void WhenDurable(const std::function<void()>& step) { step(); }

  /// Runs a query for at most one row without blocking `loop`, whose thread must be the caller's.
  /// `done` runs on that thread, perhaps before this returns; its row is empty if there is none.
  /// The query starts after this call, so it sees every commit acknowledged before it. If `loop`
  /// drops its tasks first, `done` is dropped with them. Stop `loop` before the database goes.
  using LookupCallback = std::move_only_function<void(Result<Row>)>;
  virtual void Lookup(EventLoop& loop, std::string_view sql, std::span<const Value> parameters,
                      LookupCallback done) = 0;

  virtual PoolUsage Usage() = 0;

 protected:
  // `body` does not throw.
  virtual Status RunRead(const Body& body) = 0;
  virtual Status RunWrite(const Body& body) = 0;

 private:
  template <class F, class R = std::invoke_result_t<F&, Session&>>
  R Returning(Status (Database::*run)(const Body&), F& body) {
    std::optional<R> result;
    TRY((this->*run)([&](Session& session) -> Status {
      try {
        if (result.emplace(body(session))) return {};
      } catch (const std::exception& exception) {
        return Fail(kInternal, "A database operation threw an exception: {}", exception.what());
      }
      return std::unexpected(result->error());
    }));
    return *std::move(result);
  }
};

/// The one clock of all replicas. Tests set it by redefining the view `catalog_clock`.
inline Result<Timestamp> Now(Session& session) {
  return session.Get<Timestamp>("SELECT now_ms FROM catalog_clock");
}

}  // namespace lifeboat::store
