// The two ways to an answer that spare a request a worker of its own. Each starts from a caller
// that is remembered, and hands the request to Api::Dispatch if that no longer holds.

#include <map>
#include <ranges>

#include "api/api.h"
#include "api/delegation.h"
#include "api/errors.h"
#include "api/table_response.h"
#include "catalog/resolve.h"
#include "http/url.h"
#include "store/rules_version.h"

namespace lifeboat::api {
namespace {

/// Every writer waits while a batch parses its bodies. Two names fit in this many times over.
constexpr std::size_t kBatchedBodyBytesMax = 4096;

struct BatchedAnswer {
  auth::CallerPtr caller;
  std::optional<http::Response> response;  ///< None if the caller must be authenticated anew.
};

using Outbox =
    std::map<EventLoop*, std::vector<std::pair<std::shared_ptr<http::Exchange>, http::Response>>>;

/// Wakes each I/O thread once, and not for every answer.
void Deliver(Outbox outbox) {
  for (auto& [loop, answers] : outbox) {
    loop->Post([answers = std::move(answers)]() mutable {
      for (auto& [exchange, response] : answers) exchange->Respond(std::move(response));
    });
  }
}

}  // namespace

bool Api::IsCurrent(const auth::Caller& caller, std::int64_t rules_version) const {
  return !services_.authenticator.enabled() || caller.rules_version == rules_version;
}

bool Api::TryCachedLoad(Pending& pending) {
  const http::Request& request = pending.request();
  const auto query = http::ParseQuery(pending.match.query);
  if (!query || query->contains("deleted") || query->contains("deletionId")) return false;
  const auto snapshots = ParseSnapshots(*query);
  auto load = snapshots ? services_.loads.Find(pending.match, *snapshots) : nullptr;
  if (!load || (!load->is_local && WantsDelegation(services_.catalog.storage, request))) {
    return false;
  }
  auth::CallerPtr caller = services_.authenticator.Remembered(pending.authorization());
  if (!caller || !caller->Can(auth::Privilege::kDescribe, catalog::TargetOf(load->row))) {
    return false;
  }

  // All of the above came from memory. One lookup tells whether it still holds; if not, a worker
  // starts from the beginning, so this path never decides anything but a plain success.
  EventLoop& loop = pending.exchange->loop();
  const store::TableRow& row = load->row;
  auto answer = [this, pending = std::move(pending), load = std::move(load),
                 caller = std::move(caller)](std::optional<std::int64_t> rules) mutable {
    const bool holds =
        rules && load->unguarded_at.value_or(*rules) == *rules && IsCurrent(*caller, *rules) &&
        !services_.catalog.storage.IsMissingLocalFile(load->row.pointer.metadata_location);
    if (!holds) return Dispatch(std::move(pending));
    const http::Request& asked = pending.request();
    Finish(pending, asked.method == "HEAD" ? NoContent() : Send(asked, load->rendered),
           caller->name);
  };
  store::ConfirmLive(services_.catalog.database, loop, row.id, row.pointer.version,
                     std::move(answer));
  return true;
}

bool Api::TryBatch(Pending& pending) {
  if (!services_.catalog.database.batches() ||
      pending.request().body.size() > kBatchedBodyBytesMax ||
      !services_.authenticator.Remembered(pending.authorization())) {
    return false;
  }
  ++services_.batched;  // First, because the batch may end before TryAdd returns.
  const bool added = batcher_.TryAdd(workers_, pending);
  if (!added) --services_.batched;
  return added;
}

void Api::WorkOnBatch(std::vector<Pending> batch) {
  store::Database& database = services_.catalog.database;
  std::vector<BatchedAnswer> answers;
  const Status durable = database.Batch([&] {
    // Nobody else writes until the batch ends.
    const auto rules = database.Read(store::RulesVersion);
    while (answers.size() < batch.size()) {
      const Pending& pending = batch[answers.size()];
      auto& [caller, response] = answers.emplace_back();
      caller = services_.authenticator.Remembered(pending.authorization());
      if (caller && rules && IsCurrent(*caller, *rules)) response = Answer(pending, *caller);
      // Those that have come meanwhile can share the sync.
      if (answers.size() == batch.size() && batch.size() < kBatchSize) {
        batch.append_range(batcher_.TakeMore() | std::views::as_rvalue);
      }
    }
  });

  services_.batched -= batch.size();
  answers.resize(batch.size());
  Outbox outbox;
  for (auto [pending, answer] : std::views::zip(batch, answers)) {
    auto& [caller, response] = answer;
    if (!durable) response = ErrorResponse(durable.error(), pending.id());
    if (!response) {
      Dispatch(std::move(pending));
      continue;
    }
    Conclude(pending, *response, caller ? caller->name : "");
    outbox[&pending.exchange->loop()].emplace_back(pending.exchange, *std::move(response));
  }
  Deliver(std::move(outbox));
}

}  // namespace lifeboat::api
