#include "store/postgres/session.h"

#include <map>

#include "base/crypto.h"

namespace lifeboat::store {
namespace {

/// Lets the server's own timeout, which keeps the connection, come before ours.
constexpr Duration kAnswerGrace = std::chrono::seconds(2);

/// Two names with one key would only wait for each other needlessly.
std::int64_t AdvisoryKey(std::string_view name) {
  std::uint64_t key = 0;
  for (const unsigned char byte : Sha256(name).substr(0, sizeof key)) key = key << 8 | byte;
  return static_cast<std::int64_t>(key);
}

}  // namespace

void PostgresSession::Reset() {
  timeout_ = connector_.options().statement_timeout + kAnswerGrace;
  fault_.reset();
}

Status PostgresSession::Read(const Database::Body& body) {
  Reset();
  return body(*this);
}

Status PostgresSession::Write(const Database::Body& body) {
  Reset();
  wire_->Add("BEGIN");
  Status status = body(*this);
  if (status) status = Commit();
  if (!status && Usable()) {
    wire_->Add("ROLLBACK");
    if (!connector_.Await(*wire_, timeout_)) wire_->Abandon("cannot roll back");
  }
  return status;
}

Status PostgresSession::Commit() {
  if (fault_) return std::unexpected(fault_->error);
  const auto committed = Execute("COMMIT");
  if (committed) return {};
  if (Usable()) return std::unexpected(committed.error());  // The server itself said no.
  fault_->worth_retrying = false;
  return Fail(kOutcomeUnknown, "The connection to the database was lost during the commit");
}

Result<std::int64_t> PostgresSession::Run(std::string_view sql, std::span<const Value> parameters,
                                          const RowVisitor& visit) {
  TRY(RunUnread(sql, parameters));
  const BatchOutcome outcome = connector_.Await(*wire_, timeout_);
  if (!outcome) {
    fault_ = outcome.error();
    return std::unexpected(fault_->error);
  }
  outcome->back().Visit(visit);
  return outcome->back().Changed();
}

Status PostgresSession::RunUnread(std::string_view sql, std::span<const Value> parameters) {
  if (fault_) return std::unexpected(fault_->error);
  wire_->Add(sql, TRY(ToTextParameters(parameters)));
  return {};
}

Status PostgresSession::Lock(std::span<const NamedLock> locks) {
  if (fault_) return std::unexpected(fault_->error);
  std::map<std::int64_t, LockMode> strongest;
  for (const NamedLock& lock : locks) {
    LockMode& mode = strongest[AdvisoryKey(lock.name)];
    mode = std::max(mode, lock.mode);
  }
  for (const auto& [key, mode] : strongest) {
    wire_->Add(mode == LockMode::kShared ? "SELECT pg_advisory_xact_lock_shared($1)"
                                         : "SELECT pg_advisory_xact_lock($1)",
               {std::to_string(key)});
  }
  return {};
}

Status PostgresSession::LiftTimeouts() {
  TRY(Execute("SET LOCAL statement_timeout = 0"));
  TRY(Execute("SET LOCAL idle_in_transaction_session_timeout = 0"));
  timeout_.reset();
  return {};
}

}  // namespace lifeboat::store
