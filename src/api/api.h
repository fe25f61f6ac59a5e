#pragma once

#include <atomic>

#include "api/pending.h"
#include "api/services.h"
#include "base/batcher.h"
#include "base/worker_pool.h"
#include "http/handler.h"

namespace lifeboat::api {

struct ApiOptions {
  /// For the ready-made answers to loads.
  std::size_t cache_bytes = std::size_t{128} << 20;
};

/// Takes each request from the HTTP server to its handler, on a worker thread. Two kinds of request
/// have a shortcut: a load whose answer is cached never leaves the I/O thread, and changes that
/// need only the database share one worker.
///
/// Destroy it after the server has stopped, and before the catalog: it waits for its workers.
class Api final : public http::Handler {
 public:
  Api(catalog::Catalog& catalog, auth::Authenticator& authenticator, const ApiOptions& options);

  void Handle(std::shared_ptr<http::Exchange> exchange) override;
  http::Response Refusal(int status, std::string_view reason) override;

 private:
  /// A batch of this size takes no more, since its first request waits for its last.
  static constexpr std::size_t kBatchSize = 128;

  void Dispatch(Pending pending);
  void Work(const Pending& pending);
  /// Runs the route's handler.
  http::Response Answer(const Pending& pending, const auth::Caller& caller);
  http::Response NoRoute(const Pending& pending) const;
  /// Counts and logs the request, and adds the headers that every answer has.
  void Conclude(const Pending& pending, http::Response& response, std::string_view caller);
  void Finish(const Pending& pending, http::Response response, std::string_view caller = {});

  // In shortcuts.cc. Each Try takes `pending` if it returns true.
  bool TryCachedLoad(Pending& pending);
  bool TryBatch(Pending& pending);
  void WorkOnBatch(std::vector<Pending> batch);
  /// Whether what was remembered of `caller` holds under the rules of that version.
  bool IsCurrent(const auth::Caller& caller, std::int64_t rules_version) const;

  Services services_;
  const Router router_;
  std::atomic<std::uint64_t> next_number_;
  Batcher<Pending> batcher_;
  WorkerPool workers_;  ///< Last, so that it ends first.
};

}  // namespace lifeboat::api
